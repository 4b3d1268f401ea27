"""The index tables that turn moves, symmetries and lines into gathers of whole rows."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from ttt_analysis.game.position import cells_in
from ttt_analysis.game.rules import Game
from ttt_analysis.solver.blocks.layout import Block, Counts, Numbers, after_move, layout_of, marks_of

Flags = NDArray[np.bool_]


class Tables:
    """Each table depends on the counts in one half alone, so many blocks share it."""

    def __init__(self, game: Game) -> None:
        self.game, self.layout = game, layout_of(game)
        self.row_moves = cache(self._row_moves)
        self.row_weights = cache(self._row_weights)
        self.column_moves = cache(self._column_moves)
        self.column_turns = cache(self._column_turns)
        self._column_patterns = cache(self._find_column_patterns)
        self._lines = cache(self._find_lines)

    def line_flags(self, block: Block, player: int) -> tuple[Flags, Flags, Numbers, Numbers]:
        """Where `player` has a line, and where no one last move made all its lines.

        The two matrices have a row and a column for each pattern of that player's marks in a half. The two
        arrays give the pattern of each of the block's rows and columns.
        """
        marks = block.row_counts[player]
        rows = self.layout.row_half.masks(marks).searchsorted(
            marks_of(self.layout.rows(block.row_counts), player)
        )
        columns = self._column_patterns(block.column_counts, player)
        return *self._lines(marks, block.column_counts[player]), rows, columns

    def _row_moves(self, counts: Counts, mover: int) -> tuple[Numbers, Numbers]:
        """For each free cell and row: the child's row, and the symmetry that takes the child there."""
        half = self.layout.row_half
        images = half.images(half.children(self.layout.rows(counts), counts, mover))
        return self.layout.rows(after_move(counts, mover)).searchsorted(images.min(axis=0)), images.argmin(
            axis=0
        )

    def _row_weights(self, counts: Counts) -> Numbers:
        """How many arrangements each row stands for."""
        rows = self.layout.rows(counts)
        images = self.layout.row_half.images(rows)
        return np.asarray(len(images) // (images == rows).sum(axis=0))

    def _column_moves(self, counts: Counts, mover: int) -> Numbers:
        half = self.layout.column_half
        children = half.children(half.arrangements(counts), counts, mover)
        return half.arrangements(after_move(counts, mover)).searchsorted(children)

    def _column_turns(self, counts: Counts) -> Numbers:
        columns = self.layout.column_half.arrangements(counts)
        return columns.searchsorted(self.layout.column_half.images(columns))

    def _find_column_patterns(self, counts: Counts, player: int) -> Numbers:
        half = self.layout.column_half
        return half.masks(counts[player]).searchsorted(marks_of(half.arrangements(counts), player))

    def _find_lines(self, row_marks: int, column_marks: int) -> tuple[Flags, Flags]:
        row_half, column_half = self.layout.row_half, self.layout.column_half
        rows, columns = row_half.masks(row_marks), column_half.masks(column_marks)
        shared = np.full((len(rows), len(columns)), -1, np.int32)
        for line in self.game.lines:
            if len(cells_in(line & row_half.mask)) <= row_marks:
                complete = np.where(line & column_half.mask & ~columns, -1, line).astype(np.int32)
                shared[line & row_half.mask & ~rows == 0] &= complete
        return shared != -1, shared == 0


@lru_cache(1)
def tables_of(game: Game) -> Tables:
    return Tables(game)

"""Solving one block from its two children in the next tier."""

from collections.abc import Callable, Iterator

import numpy as np

from ttt_analysis.game.position import SIDES, VALUES
from ttt_analysis.game.rules import Game
from ttt_analysis.solver.blocks.layout import Block, Numbers, Scores
from ttt_analysis.solver.blocks.tables import tables_of
from ttt_analysis.solver.census import PlyCount
from ttt_analysis.solver.scores import DRAW, UNREACHABLE, score_of

Loader = Callable[[Block], Scores]


class BlockSolver:
    """Iterate to get the block stripe by stripe; `count` is complete after that."""

    def __init__(self, game: Game, block: Block, load: Loader) -> None:
        self._block, self._tables = block, tables_of(game)
        layout = self._tables.layout
        self._height, self._width = layout.shape(block)
        self._step = layout.stripe_rows(block)
        self._best: np.ufunc = np.minimum if block.mover else np.maximum
        self._below, self._beside = (
            load(child) if layout.holds(child) else None
            for child in (block.after_row_move, block.after_column_move)
        )
        self._winner = SIDES[block.mover if game.misere else 1 - block.mover]
        self._ending = score_of(game, self._winner, block.ply)
        self._is_full = block.ply == game.cells
        self.count = PlyCount(dict.fromkeys(VALUES, 0), dict.fromkeys(VALUES, 0))

    def __iter__(self) -> Iterator[Scores]:
        has_line, impossible, *last_mover = self._tables.line_flags(self._block, 1 - self._block.mover)
        played_on, _, *mover = self._tables.line_flags(self._block, self._block.mover)
        # A maximum with 255 and then a minimum overwrite a score, many times faster than a masked copy.
        raised = np.where(has_line, np.uint8(255), np.uint8(0))
        ending = np.where(impossible, np.uint8(UNREACHABLE), ~raised | np.uint8(self._ending))
        illegal = np.where(played_on, np.uint8(UNREACHABLE), np.uint8(255))
        overlays: list[tuple[np.ufunc, _Overlay]] = []
        if has_line.any():
            overlays += [
                (np.maximum, _Overlay(raised, *last_mover)),
                (np.minimum, _Overlay(ending, *last_mover)),
            ]
        if played_on.any():
            overlays.append((np.minimum, _Overlay(illegal, *mover)))
        for start in range(0, self._height, self._step):
            rows = slice(start, min(start + self._step, self._height))
            stripe = self._best_column_move(rows)
            if self._below is not None:
                self._add_row_moves(stripe, rows, self._below)
            for combine, overlay in overlays:
                combine(stripe, overlay.stripe(rows), out=stripe)
            self._tally(stripe, self._tables.row_weights(self._block.row_counts)[rows])
            yield stripe

    def _best_column_move(self, rows: slice) -> Scores:
        if self._beside is None:
            start = DRAW if self._is_full else 255 * self._block.mover
            return np.full((rows.stop - rows.start, self._width), start, np.uint8)
        # Transposed, a move gathers whole rows, which is twenty times faster than gathering columns.
        children = np.ascontiguousarray(self._beside[rows].T)
        first, *others = self._tables.column_moves(self._block.column_counts, self._block.mover)
        best = children.take(first, axis=0)
        for move in others:
            self._best(best, children.take(move, axis=0), out=best)
        return np.ascontiguousarray(best.T)

    def _add_row_moves(self, stripe: Scores, rows: slice, below: Scores) -> None:
        targets, turns = (
            table[:, rows] for table in self._tables.row_moves(self._block.row_counts, self._block.mover)
        )
        for turn, columns in enumerate(self._tables.column_turns(self._block.column_counts)):
            uses = turns == turn
            parents = np.flatnonzero(uses.any(axis=0))
            if not len(parents):
                continue
            # List each parent's children under this turn, the first one repeated to fill the table.
            uses, children = uses[:, parents], targets[:, parents]
            order = np.argsort(~uses, axis=0, kind="stable")[: uses.sum(axis=0).max()]
            order = np.where(np.take_along_axis(uses, order, axis=0), order, order[0])
            first, *others = np.take_along_axis(children, order, axis=0)
            best = below.take(first, axis=0)
            for move in others:
                self._best(best, below.take(move, axis=0), out=best)
            if turn:
                best = best.take(columns, axis=1, mode="wrap")
            stripe[parents] = self._best(best, stripe[parents], out=best)

    def _tally(self, stripe: Scores, weights: Numbers) -> None:
        # Most rows have the full weight: count all of them at it, then correct for the symmetric ones.
        usual = int(weights.max())
        self._tally_rows(stripe, usual)
        for weight in set(weights.tolist()) - {usual}:
            self._tally_rows(stripe[weights == weight], weight - usual)

    def _tally_rows(self, scores: Scores, weight: int) -> None:
        reachable, won, drawn, ended = (
            weight * int(np.count_nonzero(flags))
            for flags in (scores, scores > DRAW, scores == DRAW, scores == self._ending)
        )
        self.count.positions["x"] += won
        self.count.positions["o"] += reachable - won - drawn
        self.count.positions["draw"] += drawn
        self.count.terminal[self._winner] += ended
        self.count.terminal["draw"] += drawn * self._is_full


class _Overlay:
    """A matrix over patterns of one player's marks, spread to the rows and columns of a block."""

    def __init__(self, matrix: Scores, rows: Numbers, columns: Numbers) -> None:
        used, self._rows = np.unique(rows, return_inverse=True)
        self._table = matrix[used].take(columns, axis=1, mode="wrap")

    def stripe(self, rows: slice) -> Scores:
        return self._table.take(self._rows[rows], axis=0)

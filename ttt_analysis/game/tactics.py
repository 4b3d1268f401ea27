"""Threats, forks and the regions of the board. Sets of cells are masks."""

from functools import cache, lru_cache

from ttt_analysis.game.position import cells_in
from ttt_analysis.game.rules import Game


class Tactics:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._completions = lru_cache(1 << 18)(self._find_completions)
        self.everywhere = game.full
        self.center = self._region(_middle(game.rows), _middle(game.cols))
        self.corners = self._region({0, game.rows - 1}, {0, game.cols - 1})
        self.edges = game.full & ~self.center & ~self.corners

    def winning_cells(self, own: int, rival: int) -> int:
        """The free cells that complete a line for `own`."""
        return self._completions(own) & ~rival

    def fork_cells(self, own: int, rival: int) -> int:
        """The free cells that give `own` two or more different winning cells."""
        free = cells_in(self.everywhere ^ (own | rival))
        return sum(1 << cell for cell in free if self.winning_cells(own | 1 << cell, rival).bit_count() > 1)

    def opposite_corners(self, rival: int) -> int:
        return sum(1 << self._game.cells - 1 - cell for cell in cells_in(rival & self.corners))

    def lines_through(self, cell: int) -> int:
        return sum(line >> cell & 1 for line in self._game.lines)

    def region_of(self, cell: int) -> str:
        return "centre" if self.center >> cell & 1 else "corner" if self.corners >> cell & 1 else "edge"

    def _find_completions(self, marks: int) -> int:
        found = 0
        for line in self._game.lines:
            if (missing := line & ~marks).bit_count() == 1:
                found |= missing
        return found

    def _region(self, rows: set[int], cols: set[int]) -> int:
        return sum(1 << row * self._game.cols + col for row in rows for col in cols)


def _middle(length: int) -> set[int]:
    return {(length - 1) // 2, length // 2}


@cache
def tactics(game: Game) -> Tactics:
    return Tactics(game)

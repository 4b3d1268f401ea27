"""The turns and reflections that map a board onto itself."""

from collections.abc import Iterable
from functools import cache

from ttt_analysis.game.position import Position
from ttt_analysis.game.rules import Game

SLICE_BITS = 9


class Symmetry:
    def __init__(self, cells: tuple[int, ...]) -> None:
        self.cells = cells
        """Where each cell goes."""
        self.tables: list[list[int]] = []
        """For each nine bits of a mask, where they go."""
        for start in range(0, 3 * SLICE_BITS, SLICE_BITS):
            table = [0]
            for target in cells[start : start + SLICE_BITS]:
                table += [mask | 1 << target for mask in table]
            self.tables.append(table)

    def mask(self, mask: int) -> int:
        low, middle, high = self.tables
        return low[mask & 511] | middle[mask >> 9 & 511] | high[mask >> 18]

    def position(self, position: Position) -> Position:
        return Position(self.mask(position.x), self.mask(position.o))


@cache
def symmetries(game: Game) -> tuple[Symmetry, ...]:
    """The identity first. Eight for a square and four otherwise; fewer where some coincide, as on one row."""
    places = [divmod(cell, game.cols) for cell in range(game.cells)]
    images = [
        [
            (game.rows - 1 - row if flip else row, game.cols - 1 - col if mirror else col)
            for row, col in places
        ]
        for flip in (False, True)
        for mirror in (False, True)
    ]
    if game.rows == game.cols:
        images += [[(col, row) for row, col in image] for image in images]
    distinct = dict.fromkeys(tuple(row * game.cols + col for row, col in image) for image in images)
    return tuple(Symmetry(cells) for cells in distinct)


def images(game: Game, position: Position) -> set[Position]:
    return {symmetry.position(position) for symmetry in symmetries(game)}


def canonical(game: Game, position: Position) -> Position:
    """The one position that stands for all of its images."""
    x, o = position
    return Position(*min([(symmetry.mask(x), symmetry.mask(o)) for symmetry in symmetries(game)]))


def canonical_moves(game: Game, position: Position, cells: Iterable[int]) -> list[tuple[Position, int]]:
    """For each cell, the one position and cell that stand for all images of that move."""
    least = canonical(game, position)
    turns = [
        each
        for each in symmetries(game)
        if each.mask(position.x) == least.x and each.mask(position.o) == least.o
    ]
    return [(least, min([turn.cells[cell] for turn in turns])) for cell in cells]

"""The block engine behind the `Solution` interface."""

from functools import cached_property

from ttt_analysis.game.position import Position
from ttt_analysis.solver.blocks.layout import layout_of
from ttt_analysis.solver.blocks.shelves import Shelf
from ttt_analysis.solver.census import Census, PlyCount, total
from ttt_analysis.solver.solution import MAX_GRAPH_CELLS, Solution


class BlockSolution(Solution):
    def __init__(self, shelf: Shelf) -> None:
        super().__init__(shelf.game)
        self.shelf = shelf
        self._layout = layout_of(shelf.game)

    def score(self, position: Position) -> int:
        return self.shelf.score(*self._layout.locate(position))

    @cached_property
    def census(self) -> Census:
        return super().census if self.game.cells <= MAX_GRAPH_CELLS else self.block_census()

    def block_census(self) -> Census:
        """The counts that were made while solving."""
        tiers = (
            [self.shelf.count(block) for block in self._layout.tier(ply)]
            for ply in range(self.game.cells + 1)
        )
        plies = (
            PlyCount(total(count.positions for count in tier), total(count.terminal for count in tier))
            for tier in tiers
        )
        return Census(tuple(ply for ply in plies if any(ply.positions.values())))

"""What every engine offers."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ttt_analysis.game.board_reader import Board, read_board
from ttt_analysis.game.notation import Labels
from ttt_analysis.game.position import EMPTY, Position, Value
from ttt_analysis.game.rules import Game
from ttt_analysis.solver.census import Census, walk_census
from ttt_analysis.solver.evaluation import Evaluation, MoveValue
from ttt_analysis.solver.scores import Outcome, outcome_of, value_of
from ttt_analysis.support.display import DrawsItself
from ttt_analysis.support.errors import InputError, LimitError

if TYPE_CHECKING:
    from ttt_analysis.solver.graph import Graph

MAX_GRAPH_CELLS = 12


class Solution(ABC, DrawsItself):
    """The value of every position of one game. Index it with a board in any readable form."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._best_cells: dict[Position, tuple[int, ...]] = {}

    def __repr__(self) -> str:
        return f"<Solution of {self.game}: {Labels(self.game).outcome(self.value, self.plies)}>"

    def __getitem__(self, board: object) -> Evaluation:
        return self.explain(board)

    def __contains__(self, board: object) -> bool:
        try:
            return bool(read_board(board, self.game))
        except InputError:
            return False

    def explain(self, board: object, first: str | None = None) -> Evaluation:
        """As `solution[board]`. Pass `first="o"` where O began and the counts of the marks are equal."""
        return self.evaluate(read_board(board, self.game, first))

    @property
    def value(self) -> Value:
        return self.outcome(EMPTY).value

    @property
    def plies(self) -> int:
        return self.outcome(EMPTY).plies

    @cached_property
    def graph(self) -> "Graph":
        """Every reachable board, with `value`, `plies`, `ply` and `terminal`. Edges have `move`."""
        return self._whole_graph(reduced=False)

    @cached_property
    def reduced_graph(self) -> "Graph":
        """As `graph`, with one node for each symmetry class."""
        return self._whole_graph(reduced=True)

    def subgraph(self, board: object) -> "Graph":
        """The part of the graph that follows `board`, for games of any size."""
        position, first = read_board(board, self.game)
        if first == "o":
            raise InputError("Graphs hold games that X began. Swap the marks of this board.")
        return self._solved_graph(position, reduced=False)[0]

    def to_dict(self) -> dict[str, Any]:
        """What `solve --json` prints."""
        return {
            "game": self.game.to_dict(),
            "value": self.value,
            "plies": self.plies,
            "positions": self.census.positions,
            "by_value": self.census.by_value,
            "terminal": self.census.terminal,
            "symmetry_classes": self.census.symmetry_classes,
            "games": self.census.games,
            "openings": self.evaluate(Board(EMPTY, "x")).to_dict()["moves"],
        }

    # The rest serves the layers above, and takes inner positions, which must be reachable.

    @abstractmethod
    def score(self, position: Position) -> int:
        """See `scores`."""

    @cached_property
    def census(self) -> Census:
        return walk_census(self.game, lambda position: value_of(self.score(position)))

    def outcome(self, position: Position) -> Outcome:
        return outcome_of(self.game.cells, self.score(position), position.ply)

    def best_cells(self, position: Position) -> tuple[int, ...]:
        """The moves that win fastest, keep the draw, or lose slowest."""
        if position not in self._best_cells:
            score = self.score(position)
            best = [cell for cell in self.game.moves(position) if self.score(position.play(cell)) == score]
            self._best_cells[position] = tuple(best)
        return self._best_cells[position]

    def best_line(self, position: Position) -> tuple[int, ...]:
        """Perfect play to the end, by the lowest best cell."""
        score = self.score(position)
        for cell in self.game.moves(position):
            if self.score(position.play(cell)) == score:
                return (cell, *self.best_line(position.play(cell)))
        return ()

    def evaluate(self, board: Board) -> Evaluation:
        position, labels = board.position, Labels(self.game, first=board.first)
        after = {cell: self.outcome(position.play(cell)) for cell in self.game.moves(position)}
        value, plies = self.outcome(position)
        return Evaluation(
            labels.board(position),
            labels.side(position.mover) if after else None,
            labels.value(value),
            plies,
            [MoveValue(cell, labels.value(outcome.value), outcome.plies) for cell, outcome in after.items()],
            self.game,
            board,
        )

    def _whole_graph(self, reduced: bool) -> "Graph":
        if self.game.cells > MAX_GRAPH_CELLS:
            raise LimitError(
                f"The whole graph is built for up to {MAX_GRAPH_CELLS} cells; that of {self.game.size} would "
                "not fit in memory. Take the part below a position: "
                "solution.subgraph(board), or export --below."
            )
        return self._solved_graph(EMPTY, reduced)[0]

    def _solved_graph(self, root: Position, reduced: bool) -> tuple["Graph", dict[Position, str]]:
        from ttt_analysis.solver.graph import build_graph
        from ttt_analysis.solver.retrograde import label_backwards

        graph, nodes = build_graph(self.game, root, reduced)
        label_backwards(graph, self.game)
        return graph, nodes

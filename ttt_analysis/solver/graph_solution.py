"""The networkx engine."""

from ttt_analysis.game.position import EMPTY, Position
from ttt_analysis.game.rules import Game
from ttt_analysis.solver.scores import score_of
from ttt_analysis.solver.solution import Solution


class GraphSolution(Solution):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.graph, nodes = self._solved_graph(EMPTY, reduced=False)
        labels = dict(self.graph.nodes.items())
        # A copy, so that users may do as they like with the graph.
        self._scores = {
            position: score_of(game, labels[node]["value"], labels[node]["ply"] + labels[node]["plies"])
            for position, node in nodes.items()
        }

    def score(self, position: Position) -> int:
        return self._scores[position]

"""The first moves, and the replies to them."""

from dataclasses import dataclass

from ttt_analysis.game.position import EMPTY
from ttt_analysis.game.tactics import tactics
from ttt_analysis.solver.scores import Outcome
from ttt_analysis.solver.solution import Solution


@dataclass(frozen=True)
class Opening:
    cell: int
    outcome: Outcome
    lines: int
    replies: dict[int, Outcome]

    @property
    def losing_replies(self) -> int:
        return sum(outcome.value == "x" for outcome in self.replies.values())


def openings(solution: Solution) -> list[Opening]:
    game = solution.game
    return [
        Opening(
            cell,
            solution.outcome(opened := EMPTY.play(cell)),
            tactics(game).lines_through(cell),
            {reply: solution.outcome(opened.play(reply)) for reply in game.moves(opened)},
        )
        for cell in range(game.cells)
    ]

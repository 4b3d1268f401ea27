"""One position: each move's grade and reasons, and a line of best play."""

from dataclasses import dataclass

from ttt_analysis.analysis.grading import GradedMove, graded
from ttt_analysis.game.board_reader import Board
from ttt_analysis.solver.evaluation import Evaluation
from ttt_analysis.solver.scores import Outcome
from ttt_analysis.solver.solution import Solution


@dataclass(frozen=True)
class Explanation:
    board: Board
    evaluation: Evaluation
    moves: tuple[tuple[GradedMove, Outcome], ...]
    best_line: tuple[int, ...]


def explain(solution: Solution, board: Board) -> Explanation:
    position = board.position
    moves = tuple(
        (graded(solution, position, cell), solution.outcome(position.play(cell)))
        for cell in solution.game.moves(position)
    )
    return Explanation(board, solution.evaluate(board), moves, solution.best_line(position))

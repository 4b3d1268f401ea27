"""Whom a high state value favours.

It is read from the values of boards that a side has won or is about to win. How the table would then play
is not consulted, since that would hide a wrong sign.
"""

from collections import defaultdict
from itertools import islice
from statistics import fmean

from ttt_analysis.game.board_reader import is_reachable
from ttt_analysis.game.position import Position
from ttt_analysis.players.tables.keys import Keys
from ttt_analysis.solver.solution import Solution

VIEWS = {"mover": "the side that has just moved", "next": "the side to move", "x": "X", "o": "O"}
_ENOUGH_BOARDS = 20_000
# By whether high values favour X when X is to move, and when O is.
_BY_EVIDENCE: dict[tuple[bool | None, bool | None], str] = {
    (True, True): "x",
    (False, False): "o",
    (False, True): "mover",
    (None, True): "mover",
    (False, None): "mover",
    (True, False): "next",
    (None, False): "next",
    (True, None): "next",
}


def find_view(values: dict[tuple[str, ...], float], keys: Keys, solution: Solution) -> str | None:
    worth: dict[tuple[str, str], list[float]] = defaultdict(list)
    for symbols, value in islice(values.items(), _ENOUGH_BOARDS):
        marks = "".join("XO"[keys.marks.index(each)] if each in keys.marks else "." for each in symbols)
        position = Position.from_marks(marks)
        if is_reachable(position, solution.game):
            result, plies = solution.outcome(position)
            worth[position.mover, result if plies <= 2 else "draw"].append(value)

    def favours_x(to_move: str) -> bool | None:
        means = [fmean(worth[to_move, result]) for result in ("x", "draw", "o") if (to_move, result) in worth]
        return None if len(means) < 2 or means[0] == means[-1] else means[0] > means[-1]

    return _BY_EVIDENCE.get((favours_x("x"), favours_x("o")))

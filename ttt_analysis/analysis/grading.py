"""The grade of a move, and the reasons for it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ttt_analysis.game.position import Position, cells_in, other
from ttt_analysis.game.tactics import tactics
from ttt_analysis.solver.scores import value_of
from ttt_analysis.solver.solution import Solution

Grade = Literal["best", "slow-win", "missed-win", "blunder", "already-lost"]
ReasonKind = Literal[
    "wins", "completes-line", "forced", "blocks", "forks", "threatens", "passes-up-win", "missed-block",
    "cannot-block-all", "allows-fork", "allows-forced-win", "passes-up-fork", "passes-up-forced-win",
    "keeps-win", "holds",
]  # fmt: skip


class Reason(NamedTuple):
    kind: ReasonKind
    cells: tuple[int, ...] = ()


@dataclass(frozen=True)
class GradedMove:
    position: Position
    cell: int
    grade: Grade
    better: tuple[int, ...]
    reasons: tuple[Reason, ...]
    """What the move does, ending with what comes of it."""


def grade_of(solution: Solution, position: Position, cell: int) -> Grade:
    before, after = solution.score(position), solution.score(position.play(cell))
    rival = other(position.mover)
    if value_of(before) == rival:
        return "already-lost"
    if after == before:
        return "best"
    return (
        "blunder" if value_of(after) == rival else "missed-win" if value_of(after) == "draw" else "slow-win"
    )


def graded(solution: Solution, position: Position, cell: int) -> GradedMove:
    grade = grade_of(solution, position, cell)
    better = () if grade in ("best", "already-lost") else solution.best_cells(position)
    deeds = _deeds(solution, position, cell)
    finished = solution.game.result(position.play(cell)) not in (None, "draw")
    consequence = None if finished else _consequence(solution, position, cell, better)
    quiet = Reason("keeps-win" if solution.outcome(position.play(cell)).value == position.mover else "holds")
    reasons = (*deeds, consequence) if consequence else deeds or (quiet,)
    return GradedMove(position, cell, grade, better, reasons)


def _deeds(solution: Solution, position: Position, cell: int) -> tuple[Reason, ...]:
    game, board = solution.game, tactics(solution.game)
    own, rival = position.sides
    if board.winning_cells(own, rival) >> cell & 1:
        return (Reason("completes-line" if game.misere else "wins"),)
    if game.misere:
        return ()
    deeds = []
    if (dangers := board.winning_cells(rival, own)) >> cell & 1:
        alone = dangers.bit_count() == 1 and not board.winning_cells(own, rival)
        deeds.append(Reason("forced" if alone else "blocks"))
    threats = cells_in(board.winning_cells(own | 1 << cell, rival))
    if threats and not dangers & ~(1 << cell):
        deeds.append(Reason("forks" if len(threats) > 1 else "threatens", threats))
    return tuple(deeds)


def _consequence(solution: Solution, position: Position, cell: int, better: tuple[int, ...]) -> Reason | None:
    child, normal = position.play(cell), not solution.game.misere
    before, after = solution.outcome(position), solution.outcome(child)
    if after.value == other(position.mover):
        replies = solution.best_cells(child)
        if normal and after.plies == 1:
            hopeless = before.value == after.value and before.plies == 2
            return Reason("cannot-block-all" if hopeless else "missed-block", replies)
        return Reason("allows-fork" if normal and after.plies == 3 else "allows-forced-win", replies)
    if not better:
        return None
    if normal and before.plies <= 3:
        return Reason("passes-up-win" if before.plies == 1 else "passes-up-fork", better)
    return Reason("passes-up-forced-win", better)

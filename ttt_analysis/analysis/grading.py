"""The grade of a move, and the reasons for it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from ttt_analysis.game.position import SIDES, Position, cells_in, other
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
    """An audit may find thousands and show a few, so the details are worked out when asked for."""

    position: Position
    cell: int
    grade: Grade
    solution: Solution = field(repr=False, compare=False)

    @property
    def better(self) -> tuple[int, ...]:
        return () if self.grade in ("best", "already-lost") else self.solution.best_cells(self.position)

    @cached_property
    def reasons(self) -> tuple[Reason, ...]:
        """What the move does, ending with what comes of it."""
        solution, position = self.solution, self.position
        deeds = _deeds(solution, position, self.cell)
        if solution.game.result(position.play(self.cell)) in SIDES:
            return deeds
        if consequence := _consequence(solution, position, self.cell, self.better):
            return (*deeds, consequence)
        return deeds or (
            Reason("keeps-win" if solution.outcome(position).value == position.mover else "holds"),
        )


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
    return GradedMove(position, cell, grade_of(solution, position, cell), solution)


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

"""Auditing one AI."""

from collections.abc import Sequence

from ttt_analysis.analysis.grading import Grade, GradedMove, grade_of
from ttt_analysis.analysis.patch import Patch, find_patch
from ttt_analysis.analysis.patterns import find_patterns
from ttt_analysis.analysis.results import Audit, SeatAudit, SkippedSeat, Verdict
from ttt_analysis.analysis.tree import MAX_POSITIONS, SIDE_OF, Seat, Tree, grow_tree
from ttt_analysis.game.position import Position, other
from ttt_analysis.players.player import Player
from ttt_analysis.solver.solution import Solution
from ttt_analysis.support.errors import InputError


def audit_player(
    player: Player, solution: Solution, seats: Sequence[Seat] = tuple(SIDE_OF), limit: int = MAX_POSITIONS
) -> Audit:
    skipped = {seat: reason for seat in seats if (reason := player.skip_reason(SIDE_OF[seat]))}
    trees = {
        seat: grow_tree(player.game, SIDE_OF[seat], player.decide, limit)
        for seat in seats
        if seat not in skipped
    }
    decisions = {
        position: decision for tree in trees.values() for position, decision in tree.decisions.items()
    }
    assumes = tuple(player.assumes())
    # Verdicts wait until the last question is asked, since any answer can cast doubt on all the others.
    mistakes = {seat: _mistakes(tree, solution) for seat, tree in trees.items()}
    patches = {seat: _patch(player, tree, solution, limit) for seat, tree in trees.items()}
    if not player.has_moved and (fault := next((each.fault for each in decisions.values()), None)):
        raise InputError(f"{player.name} failed on every board that it was given: {fault.message}")
    return Audit(
        player.name,
        player.game,
        {
            seat: SkippedSeat(skipped[seat])
            if seat in skipped
            else _judge(trees[seat], mistakes[seat], patches[seat], player.doubt)
            for seat in seats
        },
        player.reading,
        assumes,
        tuple(player.check_helpers()),
        find_patterns(solution, decisions, [move for found in mistakes.values() for move in found]),
    )


def _mistakes(tree: Tree, solution: Solution) -> list[GradedMove]:
    found = [
        GradedMove(position, cell, grade, solution)
        for position, decision in tree.decisions.items()
        for cell in decision.moves
        if (grade := grade_of(solution, position, cell)) not in ("best", "already-lost")
    ]
    return sorted(found, key=lambda move: (move.position.reading_order(), move.cell))


def _patch(player: Player, tree: Tree, solution: Solution, limit: int) -> Patch | None:
    if solution.value == other(tree.side):
        return None
    if tree.totals.lost or tree.faults:
        return find_patch(player, tree.side, solution, limit)
    return Patch({}, proved=not tree.sampled)


def _judge(tree: Tree, mistakes: list[GradedMove], patch: Patch | None, doubt: str | None) -> SeatAudit:
    def of_grade(grade: Grade) -> tuple[GradedMove, ...]:
        return tuple(move for move in mistakes if move.grade == grade)

    sampled = doubt or tree.sampled
    faults = tree.faults
    verdict: Verdict = (
        "beatable"
        if tree.totals.lost
        else "faulty"
        if faults
        else "no-loss-found"
        if sampled
        else "unbeatable"
    )
    return SeatAudit(
        verdict,
        sampled,
        tree,
        of_grade("blunder"),
        of_grade("missed-win"),
        of_grade("slow-win"),
        {position: faults[position] for position in sorted(faults, key=Position.reading_order)},
        patch and Patch(patch.moves, patch.proved and not doubt),
    )

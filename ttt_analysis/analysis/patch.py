"""The few replaced moves that make an AI unbeatable."""

from collections.abc import Sequence
from dataclasses import dataclass

from ttt_analysis.analysis.grading import grade_of
from ttt_analysis.analysis.tree import grow_tree
from ttt_analysis.game.position import Position, Side
from ttt_analysis.players.player import Decision, Player, evenly
from ttt_analysis.players.variants import PatchedPlayer
from ttt_analysis.solver.solution import Solution


@dataclass(frozen=True)
class Patch:
    moves: dict[Position, int]
    proved: bool
    """Whether an exact audit of the patched AI found no loss and no fault."""


def find_patch(player: Player, side: Side, solution: Solution, limit: int) -> Patch:
    """Mend each blunder and fault as it is met, so that the lines a fix opens are followed too.

    The seat must be one that perfect play can hold.
    """
    fixes: dict[Position, int] = {}

    def decide_and_mend(positions: Sequence[Position]) -> list[Decision]:
        decisions = player.decide(positions)
        for index, (position, decision) in enumerate(zip(positions, decisions)):
            if decision.fault or any(
                grade_of(solution, position, cell) == "blunder" for cell in decision.moves
            ):
                fixes[position] = solution.best_cells(position)[0]
                decisions[index] = evenly((fixes[position],))
        return decisions

    grow_tree(player.game, side, decide_and_mend, limit)
    proof = grow_tree(player.game, side, PatchedPlayer(player, fixes).decide, limit)
    lost = any(player.game.result(position) not in (None, "draw", side) for position in proof)
    doubtful = player.doubt or proof.sampled or proof.faults
    moves = {position: fixes[position] for position in sorted(fixes, key=Position.reading_order)}
    return Patch(moves, proved=not lost and not doubtful)

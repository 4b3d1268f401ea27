"""An AI with its chances settled, or with some of its moves replaced."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from ttt_analysis.game.position import Position, Side
from ttt_analysis.players.player import Decision, HelperCheck, Player, evenly


class FrozenPlayer(Player):
    def __init__(self, inner: Player, seed: str) -> None:
        super().__init__(inner.name, inner.game)
        self._inner, self._seed = inner, seed
        self.reading = inner.reading
        self._had_a_choice = False

    def assumes(self) -> list[str]:
        frozen = f"its random choices are frozen with seed {self._seed}; other draws may play differently"
        return self._inner.assumes() + [frozen] * self._had_a_choice

    def skip_reason(self, side: Side) -> str | None:
        return self._inner.skip_reason(side)

    def check_helpers(self) -> list[HelperCheck]:
        return self._inner.check_helpers()

    def close(self) -> None:
        self._inner.close()

    def _ask(self, positions: Sequence[Position]) -> list[Decision]:
        decisions = self._inner.decide(positions)
        choices = [
            len(decision.moves) + bool(decision.fault) > 1 or bool(decision.sampled) for decision in decisions
        ]
        settled = [
            self._inner.settle(position, self._ticket(position)) if has_choice else decision
            for position, decision, has_choice in zip(positions, decisions, choices)
        ]
        self._had_a_choice |= any(choices)
        self.doubt = self._inner.doubt
        return settled

    def _ticket(self, position: Position) -> Fraction:
        import hashlib

        digest = hashlib.sha256(f"{self._seed}:{self.game.board(position)}".encode(errors="replace")).digest()
        return Fraction(int.from_bytes(digest[:8]), 1 << 64)


class PatchedPlayer(Player):
    def __init__(self, inner: Player, patch: Mapping[Position, int]) -> None:
        super().__init__(inner.name, inner.game)
        self._inner = inner
        self._known.update((position, evenly((cell,))) for position, cell in patch.items())

    def _ask(self, positions: Sequence[Position]) -> list[Decision]:
        return self._inner.decide(positions)

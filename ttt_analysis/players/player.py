"""The one thing that every AI is: a position in, a distribution over moves out."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple, Self

from ttt_analysis.game.position import Position, Side
from ttt_analysis.game.rules import Game

FaultKind = Literal["error", "timeout", "crash", "illegal-move"]


class Fault(NamedTuple):
    kind: FaultKind
    message: str


class Decision(NamedTuple):
    moves: Mapping[int, Fraction]
    """In cell order. The chances add up to less than 1 where some draws end in a fault."""
    fault: Fault | None = None
    sampled: str | None = None
    """Why not every choice was followed."""
    rule: str | None = None
    litters: bool = False
    """Whether it left marks other than its move on the board that it was given."""


@lru_cache(1 << 16)
def evenly(cells: tuple[int, ...], rule: str | None = None) -> Decision:
    return Decision(dict.fromkeys(cells, Fraction(1, len(cells))), rule=rule)


@dataclass(frozen=True)
class HelperCheck:
    """How a rule function in the AI's own file fares against the rules."""

    name: str
    checked: int
    wrong: int
    example: Position | None = None
    returned: str = ""
    expected: str = ""


class Player(ABC):
    def __init__(self, name: str, game: Game) -> None:
        self.name, self.game = name, game
        self.reading: str | None = None
        """How a foreign AI is called or read, in one line."""
        self.doubt: str | None = None
        """Why no seat can be proved, such as answers that depend on earlier calls."""
        self._known: dict[Position, Decision] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def decide(self, positions: Sequence[Position]) -> list[Decision]:
        """Each position is put to the AI once. They come in batches so that adapters can work in parallel."""
        if new := [position for position in positions if position not in self._known]:
            self._known.update(zip(new, self._ask(new)))
        return [self._known[position] for position in positions]

    @property
    def has_moved(self) -> bool:
        return any(decision.moves for decision in self._known.values())

    def decision(self, position: Position) -> Decision:
        return self.decide([position])[0]

    def settle(self, position: Position, ticket: Fraction) -> Decision:
        """The one outcome that `ticket`, a number from 0 up to 1, draws."""
        decision = self.decision(position)
        for cell, chance in decision.moves.items():
            if (ticket := ticket - chance) < 0:
                return decision._replace(moves={cell: Fraction(1)}, fault=None)
        return decision._replace(moves={})

    def assumes(self) -> list[str]:
        """What a proof about this AI rests on."""
        return []

    def skip_reason(self, side: Side) -> str | None:
        return None

    def check_helpers(self) -> list[HelperCheck]:
        return []

    def close(self) -> None:  # noqa: B027 (most players hold nothing)
        """End any processes."""

    @abstractmethod
    def _ask(self, positions: Sequence[Position]) -> list[Decision]: ...

"""Everything that can happen against one AI in one seat."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from typing import Literal, NamedTuple

from ttt_analysis.game.position import EMPTY, Position, Side, cells_in, other
from ttt_analysis.game.rules import Game
from ttt_analysis.players.player import Decision, Fault
from ttt_analysis.support.errors import LimitError, unknown

Seat = Literal["first", "second"]
SIDE_OF: dict[Seat, Side] = {"first": "x", "second": "o"}
MAX_POSITIONS = 1_000_000
Decide = Callable[[Sequence[Position]], list[Decision]]


def seats_named(name: str) -> tuple[Seat, ...]:
    if name not in ("first", "second", "both"):
        raise unknown("seat", name, ("first", "second", "both"))
    return tuple(seat for seat in SIDE_OF if name in (seat, "both"))


def one_seat(name: str) -> Seat:
    if name not in SIDE_OF:
        raise unknown("seat", name, SIDE_OF)
    return seats_named(name)[0]


class TooManyPositionsError(LimitError):
    pass


class Totals(NamedTuple):
    """Of the games that follow one position, from the AI's side."""

    won: int = 0
    drawn: int = 0
    lost: int = 0
    loss_to_random: Fraction = Fraction(0)
    loss_to_best: Fraction = Fraction(0)


@dataclass(frozen=True, eq=False)
class Tree:
    game: Game
    side: Side
    tiers: list[list[Position]]
    """The reachable positions of each ply."""
    decisions: dict[Position, Decision]

    def __len__(self) -> int:
        return sum(map(len, self.tiers))

    def __iter__(self) -> Iterator[Position]:
        return (position for tier in self.tiers for position in tier)

    def moves(self, position: Position) -> Iterable[int]:
        decision = self.decisions.get(position)
        return decision.moves if decision else self.game.moves(position)

    @property
    def sampled(self) -> str | None:
        """Why some move of the AI's may be missing."""
        return next((decision.sampled for decision in self.decisions.values() if decision.sampled), None)

    @property
    def faults(self) -> dict[Position, Fault]:
        return {position: decision.fault for position, decision in self.decisions.items() if decision.fault}

    @property
    def totals(self) -> Totals:
        return self._backward_pass[0]

    @cached_property
    def lost_boards(self) -> list[Position]:
        lost = (
            position for position, lengths in self._backward_pass[1].items() if lengths >> position.ply & 1
        )
        return sorted(lost, key=Position.reading_order)

    def losing_games(self) -> Iterator[tuple[int, ...]]:
        """Shortest first, then by cells. Each comes without any search, however many there are."""
        lengths = self._backward_pass[1]

        def continuations(
            position: Position, moves: tuple[int, ...], length: int
        ) -> Iterator[tuple[int, ...]]:
            if len(moves) == length:
                yield moves
            for cell in self.moves(position):
                if lengths.get(child := position.play(cell), 0) >> length & 1:
                    yield from continuations(child, (*moves, cell), length)

        for length in cells_in(lengths.get(EMPTY, 0)):
            yield from continuations(EMPTY, (), length)

    @cached_property
    def _backward_pass(self) -> tuple[Totals, dict[Position, int]]:
        """Also, for each position from which the AI can lose, a mask of the lengths of those games."""
        certain = Fraction(1)
        endings = {
            self.side: Totals(won=1),
            "draw": Totals(drawn=1),
            other(self.side): Totals(0, 0, 1, certain, certain),
        }
        lengths: dict[Position, int] = {}
        below: dict[Position, Totals] = {}
        for ply, tier in reversed(list(enumerate(self.tiers))):
            here = {}
            for position in tier:
                if result := self.game.result(position):
                    here[position] = endings[result]
                    if endings[result].lost:
                        lengths[position] = 1 << ply
                else:
                    here[position] = self._combine(position, below, lengths)
            below = here
        return below[EMPTY], lengths

    def _combine(
        self, position: Position, below: dict[Position, Totals], lengths: dict[Position, int]
    ) -> Totals:
        decision = self.decisions.get(position)
        cells = decision.moves if decision else self.game.free_cells(position)
        won = drawn = lost = 0
        losing = []
        for cell in cells:
            totals = below[child := position.play(cell)]
            won, drawn = won + totals.won, drawn + totals.drawn
            if totals.lost:
                lost += totals.lost
                losing.append((cell, totals))
                lengths[position] = lengths.get(position, 0) | lengths[child]
        if not losing:
            return Totals(won, drawn)
        if decision is None:
            to_random = _expected([(_share(len(cells)), totals.loss_to_random) for _, totals in losing])
            return Totals(won, drawn, lost, to_random, max([totals.loss_to_best for _, totals in losing]))
        to_random = _expected([(decision.moves[cell], totals.loss_to_random) for cell, totals in losing])
        to_best = _expected([(decision.moves[cell], totals.loss_to_best) for cell, totals in losing])
        return Totals(won, drawn, lost, to_random, to_best)


@cache
def _share(choices: int) -> Fraction:
    return Fraction(1, choices)


def _expected(terms: list[tuple[Fraction, Fraction]]) -> Fraction:
    """The sum of products, in whole numbers: Fraction would reduce after every step."""
    top, bottom = 0, 1
    for chance, value in terms:
        (a, b), (c, d) = chance.as_integer_ratio(), value.as_integer_ratio()
        top, bottom = top * b * d + a * c * bottom, bottom * b * d
    return _reduced(top, bottom)


_reduced = lru_cache(1 << 14)(Fraction)


def grow_tree(game: Game, side: Side, decide: Decide, limit: int = MAX_POSITIONS) -> Tree:
    """Follow every move of the opponent, and every move that the AI might make."""
    tree = Tree(game, side, [], {})
    tier = [EMPTY]
    while tier:
        tree.tiers.append(tier)
        going_on = [position for position in tier if not game.result(position)]
        if tier[0].mover == side:
            tree.decisions.update(zip(going_on, decide(going_on)))
        following: dict[Position, None] = {}
        room = limit - len(tree)
        for position in going_on:
            following.update(dict.fromkeys(map(position.play, tree.moves(position))))
            if len(following) > room:
                raise TooManyPositionsError(
                    f"More than {limit:,} positions can be reached against "
                    f"this AI on {game.size}, which is the "
                    "limit. Raise it with --max-positions, or settle a random AI's choices with --freeze."
                )
        tier = list(following)
    return tree

"""Working out what the symbols in a table's keys stand for, and how it numbers its moves."""

from collections import Counter
from dataclasses import dataclass

from ttt_analysis.game.board_reader import symbol_of
from ttt_analysis.game.position import Position
from ttt_analysis.game.rules import Game
from ttt_analysis.players.numbering import cell_of
from ttt_analysis.players.options import PlayerOptions
from ttt_analysis.players.tables.entries import Entry, Table
from ttt_analysis.support.errors import AmbiguousError, InputError, UnreadableError

_NEARLY_ALL = 0.95


@dataclass(frozen=True)
class Keys:
    marks: tuple[str, str]
    """Of whoever moves first, and second; or if `fixed`, of the AI and its opponent."""
    empty: str
    fixed: bool
    assumed: bool

    def symbols(self, position: Position, game: Game, ai_moved: bool = False) -> tuple[str, ...]:
        """The key of a position in which the AI is to move, or has just moved."""
        first, second = position.sides[:: -1 if ai_moved else 1] if self.fixed else position
        return tuple(
            self.marks[0] if first >> cell & 1 else self.marks[1] if second >> cell & 1 else self.empty
            for cell in range(game.cells)
        )

    def describe(self) -> str:
        first, second = self.marks
        who = (
            f"the AI is always {first}, against {second}"
            if self.fixed
            else f"{first} moves first, then {second}"
        )
        return f"{who}, and {self.empty} is empty"


def read_keys(table: Table, name: str, options: PlayerOptions) -> Keys:
    boards = {entry.symbols for entry in table.entries if _is_informative(entry, table)}
    used = {symbol for entry in table.entries for symbol in entry.symbols}
    empty = (
        symbol_of(options.empty.replace("space", " "))
        if options.empty is not None
        else "."
        if "." in used
        else "0"
    )
    if options.marks:
        marks = [symbol_of(mark) for mark in options.marks.split(",")]
    else:
        usual = (["X", "O"], ["1", "-1"], ["1", "2"], ["X", "0"], ["1", "0"])
        marks = next((pair for pair in usual if used <= {*pair, empty} and empty not in pair), [])
    if len(set(marks)) != 2 or not used <= {*marks, empty}:
        raise UnreadableError(
            f"The keys of {name} hold {', '.join(sorted(used)[:8])}. "
            "Say what they mean with --marks and --empty."
        )
    first, second = marks
    if options.plays_as not in (None, "turn"):
        own = symbol_of(str(options.plays_as))
        if own not in marks:
            raise InputError(
                f"--plays-as {options.plays_as} is not one of the marks in {name}: {first}, {second}."
            )
        return Keys((own, second if own == first else first), empty, True, False)
    if options.plays_as or options.marks:
        return Keys((first, second), empty, False, False)
    leads = Counter(board.count(first) - board.count(second) for board in boards)
    if table.kind == "state values":
        return Keys((second, first) if leads[-1] > leads[1] else (first, second), empty, False, True)
    if leads[-1] <= leads[1] or leads[1] > (1 - _NEARLY_ALL) * len(boards):
        return Keys((first, second), empty, False, True)
    # The first mark never leads. Either it stands for the mover, or the other mark begins; each reading
    # takes boards with equal counts differently.
    if first == "X" and leads[0]:
        raise AmbiguousError(
            f"In {name}, X never has more marks than O. Add --plays-as X if the AI is always X, "
            "or --marks O,X if O moves first."
        )
    return Keys((first, second), empty, True, True)


def with_digits_in_order(table: Table, keys: Keys) -> tuple[Table, str]:
    """A board's number may have cell 0 as its highest digit or its lowest. Only one puts moves on free
    cells.
    """
    if not table.numbered:
        return table, ""

    def landings(step: int) -> int:
        return sum(
            entry.symbols[::step][entry.move] == keys.empty
            for entry in table.entries
            if isinstance(entry.move, int) and 0 <= entry.move < len(entry.symbols)
            if entry.value is None or 0 < abs(entry.value) < float("inf")
        )

    if landings(-1) <= landings(1):
        return table, "boards are numbers in base 3, cell 0 the highest digit; "
    entries = [entry._replace(symbols=entry.symbols[::-1]) for entry in table.entries]
    return table._replace(entries=entries), "boards are numbers in base 3, cell 0 the lowest digit; "


def read_numbering(table: Table, keys: Keys, game: Game, name: str, options: PlayerOptions) -> str:
    """The numbering under which the table's moves land on free cells."""
    entries = [entry for entry in table.entries if entry.move is not None]
    if options.answer:
        kinds = [options.answer]
    elif all(isinstance(entry.move, int) for entry in entries):
        kinds = ["index0", "index1"]
    else:
        kinds = ["rowcol0", "rowcol1", "colrow0", "colrow1"]

    def landings(kind: str) -> tuple[int, int]:
        cells = [
            (cell_of(entry.move, kind, game), entry) for entry in entries[:20_000] if entry.move is not None
        ]
        inside = [(cell, entry) for cell, entry in cells if 0 <= cell < game.cells]
        return sum(entry.symbols[cell] == keys.empty for cell, entry in inside), len(inside)

    kind = max(kinds, key=landings)
    if (
        table.kind == "moves"
        and not table.dense
        and not options.answer
        and 2 * landings(kind)[0] < min(len(entries), 20_000)
    ):
        raise UnreadableError(
            f"Most moves in {name} are not on free cells. Say how they are numbered with --answer."
        )
    return kind


def _is_informative(entry: Entry, table: Table) -> bool:
    """An array has a row for every board, and zeros in those that were never met."""
    return not table.dense or bool(entry.value) or (entry.value is None and bool(entry.move))

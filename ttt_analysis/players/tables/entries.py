"""The many shapes of a table, brought to one: a list of entries."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any, Literal, NamedTuple

from ttt_analysis.game.board_file import looks_like_board
from ttt_analysis.game.board_reader import symbol_of
from ttt_analysis.game.cell_text import literal, split_cells
from ttt_analysis.game.rules import Game
from ttt_analysis.players.numbering import Move
from ttt_analysis.support.errors import InputError, UnreadableError
from ttt_analysis.support.words import excerpt

Kind = Literal["moves", "Q-values", "state values"]
_BOARD_FIELD = re.compile(r"board|state|position|key|grid", re.I)
_MOVE_FIELD = re.compile(r"(best|ai|next)?[_ ]?(moves?|actions?|cell|square|play)", re.I)
_VALUE_FIELD = re.compile(r"q|v|(q[_ ]?)?value|score|weight|reward|prob.*", re.I)
_TURN_FIELD = re.compile(r"turn|player|to[_ ]move|mover|side", re.I)


class Entry(NamedTuple):
    symbols: tuple[str, ...]
    move: Move | None
    value: float | None
    turn: str | None = None
    """The symbol of the side to move, where the key says."""


class Table(NamedTuple):
    kind: Kind
    entries: list[Entry]
    dense: bool
    """Whether it has a row for every board, with zeros in those that were never met."""
    numbered: bool
    """Whether boards are given as numbers in base 3."""


class TableReader:
    def __init__(self, game: Game, name: str) -> None:
        self._game, self._name = game, name
        self._numbered = False
        self._symbols: dict[object, tuple[str, ...]] = {}

    def read(self, data: Any) -> Table:
        dense = True
        if not isinstance(data, dict) and hasattr(data, "__len__") and len(data) == 3**self._game.cells:
            data = self._indexed(data)
        elif hasattr(data, "shape") and data.shape[: self._game.cells] == (3,) * self._game.cells:
            data = self._indexed(data.reshape(-1, *data.shape[self._game.cells :]))
        else:
            dense = False
        entries = list(
            self._records(data) if isinstance(data, list) else self._mapping(self._unwrapped(data))
        )
        entries = [entry for entry in entries if entry.move is not None or entry.value is not None]
        form = dense, dense or self._numbered
        if not entries:
            raise UnreadableError(f"{self._name} holds no positions.")
        if all(entry.move is not None for entry in entries):
            return Table(
                "moves" if all(entry.value is None for entry in entries) else "Q-values", entries, *form
            )
        if any(entry.move is not None for entry in entries):
            raise UnreadableError(
                f"{self._name} mixes kinds of entry. Give every board a move, or values for moves."
            )
        values = {entry.value for entry in entries if entry.value is not None}
        if self._are_moves(entries, values):
            moves = [
                Entry(each.symbols, int(each.value), None, each.turn)
                for each in entries
                if each.value is not None and each.value >= 0
            ]
            return Table("moves", moves, *form)
        return Table("state values", [entry for entry in entries if entry.value is not None], *form)

    def _are_moves(self, entries: list[Entry], values: set[float]) -> bool:
        """Bare whole numbers may be cells or values. Values of won, drawn and lost come in only a few
        sizes.
        """
        cells = all(value.is_integer() and -1 <= value <= self._game.cells for value in values)
        return cells and max(values) > (2 if len(entries) > 3 else 0)

    def _indexed(self, rows: Any) -> dict[object, Any]:
        keys = list(product("012", repeat=self._game.cells))
        self._symbols.update(zip(keys, keys))
        return dict(zip(keys, rows.tolist() if hasattr(rows, "tolist") else rows))

    def _unwrapped(self, data: Any) -> dict[Any, Any]:
        """The table may sit beside its settings, as in {"epsilon": 0.1, "q": {...}}."""
        if hasattr(data, "shape"):
            rows = 3**self._game.cells
            raise UnreadableError(
                f"{self._name} has shape {data.shape}, but an array needs {rows:,} rows, one for each board."
            )
        if not isinstance(data, dict):
            raise UnreadableError(f"{self._name} holds {excerpt(data)}, which is not a table of boards.")
        inner = [
            value for value in data.values() if isinstance(value, dict) and len(value) > self._game.cells
        ]
        return inner[0] if len(inner) == 1 and len(data) < 20 else data

    def _mapping(self, data: dict[Any, Any]) -> Iterator[Entry]:
        for key, stored in data.items():
            symbols, extra = self._key(key)
            turn = extra if isinstance(extra, str) else None
            if extra is not None and turn is None:
                yield Entry(symbols, self._move(extra, key), self._number(stored, key))
            else:
                for move, value in self._contents(
                    stored.tolist() if hasattr(stored, "tolist") else stored, key
                ):
                    yield Entry(symbols, move, value, turn)

    def _contents(self, stored: Any, key: object) -> Iterator[tuple[Move | None, float | None]]:
        if isinstance(stored, dict):
            named = next((name for name in stored if _MOVE_FIELD.fullmatch(str(name))), None)
            if named is not None:
                yield self._move(stored[named], key), None
            else:
                yield from (
                    (self._move(move, key), self._number(value, key)) for move, value in stored.items()
                )
        elif isinstance(stored, list | tuple | set):
            flat = [leaf for item in stored for leaf in (item if isinstance(item, list) else [item])]
            if len(flat) == self._game.cells and (
                isinstance(flat[0], float) or len(set(map(str, flat))) < len(flat)
            ):
                yield from ((cell, self._number(value, key)) for cell, value in enumerate(flat))
            elif (
                len(stored) == 2 == len(flat)
                and isinstance(stored, list | tuple)
                and not isinstance(stored[0], tuple)
            ):
                yield self._move(stored, key), None
            else:
                yield from ((self._move(move, key), None) for move in stored)
        elif isinstance(stored, str) and isinstance(pair := literal(stored), tuple | list):
            yield self._move(pair, key), None
        elif stored is not None:
            yield None, self._number(stored, key)

    def _records(self, records: list[Any]) -> Iterator[Entry]:
        if records and not isinstance(records[0], dict):
            if not all(isinstance(each, list | tuple) and len(each) in (2, 3) for each in records):
                raise UnreadableError(
                    f"{self._name} is a list, but not of boards with their moves or values."
                )
            records = [
                dict(zip(("board", "move", "value") if len(each) == 3 else ("board", "?"), each))
                for each in records
            ]
        names = [name for name in (records[0] if records else ()) if name != "line"]

        def field(pattern: re.Pattern[str]) -> str | None:
            return next((name for name in names if pattern.fullmatch(name)), None)

        board, move, value, turn = map(field, (_BOARD_FIELD, _MOVE_FIELD, _VALUE_FIELD, _TURN_FIELD))
        others = [
            name for name in names if name not in (board, turn) and name.lower() not in ("", "id", "index")
        ]
        pair = [name for name in others if name.lower() in ("row", "col", "column")]
        if records and (
            board is None or not (move or value or len(pair) == 2 or len(others) in (1, 2, self._game.cells))
        ):
            raise UnreadableError(
                f"Cannot tell what {self._name} holds. Name its fields board, move and, if any, value."
            )
        if not (move or value or pair) and len(others) == 2:
            move, value = others
        for number, record in enumerate(records, 1):
            where = f"row {record.get('line', number) if isinstance(record, dict) else number}"
            if not isinstance(record, dict) or not record.keys() >= set(names):
                raise UnreadableError(f"{self._name}, {where}: its fields differ from those of the first.")
            symbols, side = self._board(record[board], where), symbol_of(str(record[turn])) if turn else None
            worth = self._number(record[value], where) if value else None
            if len(pair) == 2:
                yield Entry(symbols, self._move([record[name] for name in pair], where), worth, side)
            elif move:
                several = (
                    str(record[move]).split()
                    if re.fullmatch(r"[\d ]*", str(record[move]))
                    else [record[move]]
                )
                yield from (Entry(symbols, self._move(each, where), worth, side) for each in several)
            elif len(others) == self._game.cells and not value:
                yield from (
                    Entry(symbols, cell, self._number(record[name], where), side)
                    for cell, name in enumerate(others)
                )
            else:
                yield Entry(symbols, None, worth if value else self._number(record[others[0]], where), side)

    def _key(self, key: Any) -> tuple[tuple[str, ...], Any]:
        """The board, and the move or the side to move that comes with it."""
        if key in self._symbols:
            return self._symbols[key], None
        parsed = literal(key) if isinstance(key, str) and key[:1] in "([" else key
        if isinstance(parsed, str) and len(parsed) != self._game.cells:
            joined = re.fullmatch(r"(.{4,}?)[|:_,;# ](\d+|[XOxo]|\(\d, ?\d\))", parsed, re.S)
            if joined and not looks_like_board(parsed, self._game):
                parsed = joined[1], literal(joined[2])
        if isinstance(parsed, tuple | list) and len(parsed) == 2 and _may_be_board(parsed[0], self._game):
            extra = symbol_of(parsed[1]) if isinstance(parsed[1], str) and parsed[1].isalpha() else parsed[1]
            return self._board(parsed[0], f"the key {excerpt(key)}"), int(extra) if str(
                extra
            ).isdecimal() else extra
        if isinstance(parsed, int) or (
            isinstance(parsed, str) and parsed.isdecimal() and len(parsed) < self._game.cells
        ):
            self._numbered = True
            digits = [int(parsed) // 3**power % 3 for power in reversed(range(self._game.cells))]
            return tuple(map(str, digits)), None
        return self._board(parsed, f"the key {excerpt(key)}"), None

    def _board(self, board: object, where: str) -> tuple[str, ...]:
        text = repr(board)
        if text not in self._symbols:
            try:
                self._symbols[text] = tuple(map(symbol_of, split_cells(board, self._game)))
            except InputError as error:
                raise UnreadableError(f"{self._name}, {where}: {error}") from None
        return self._symbols[text]

    def _move(self, move: Any, where: object) -> Move:
        numbers = re.findall(r"-?\d+", re.sub(r"np\.\w+|\.0+\b", "", str(move)))
        if len(numbers) not in (1, 2) or re.search(r"[a-zA-Z]\d", re.sub(r"np\.\w+", "", str(move))):
            raise UnreadableError(f"{self._name}, {where}: {excerpt(move)} is not a cell or a (row, column).")
        return int(numbers[0]) if len(numbers) == 1 else (int(numbers[0]), int(numbers[1]))

    def _number(self, value: Any, where: object) -> float | None:
        """None for a blank or NaN, which tables use for moves that are not allowed."""
        try:
            number = float(
                "nan" if value in (None, "") else value.replace(",", ".") if isinstance(value, str) else value
            )
        except (TypeError, ValueError, OverflowError):
            raise UnreadableError(f"{self._name}, {where}: {excerpt(value)} is not a number.") from None
        return number if number == number else None


def _may_be_board(part: object, game: Game) -> bool:
    return hasattr(part, "__len__") and (game.rows != 2 or len(part) != game.cols)

"""Reading a board as people paste it, and saying why an impossible one cannot occur."""

import re
from collections.abc import Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from ttt_analysis.game.cell_text import split_cells
from ttt_analysis.game.notation import Labels
from ttt_analysis.game.position import Position, Side, other
from ttt_analysis.game.rules import Game
from ttt_analysis.support.errors import IllegalError, UnreadableError, unknown
from ttt_analysis.support.words import excerpt

_CROSSES = {*"x×✕✖✗✘❌❎╳хχ"}
_NOUGHTS = {*"o○◯⭕〇⚪●оοø"}
_BLANKS = {*".-_—·•*?#~+□⬜⬛▢☐ben", "", "none", "null", "nil", "nan", "empty", "blank", "undefined", "false"}


class Board(NamedTuple):
    position: Position
    first: Side
    """Who began. If O did, `position` has the marks swapped."""


def read_board(board: object, game: Game, first: str | None = None) -> Board:
    """`first` is only needed where the counts of the marks cannot tell who began."""
    symbols = [symbol_of(cell) for cell in split_cells(board, game)]
    return legal_board(Position.from_marks(_marks(symbols, game)), game, read_side(first))


def read_side(side: str | None) -> Side | None:
    if side is None:
        return None
    if side.lower() not in ("x", "o"):
        raise unknown("side", side, ("x", "o"))
    return "x" if side.lower() == "x" else "o"


def symbol_of(cell: str) -> str:
    """X, O or a dot for their look-alikes, a whole number in its plain form, or else the text itself."""
    text = cell.strip().lower()
    if text in _CROSSES or text in _NOUGHTS:
        return "X" if text in _CROSSES else "O"
    if text in _BLANKS or not text.strip("._-"):
        return "."
    number = re.fullmatch(r"([+-]?[0-9]{1,3})(\.0*)?", text)
    return str(int(number[1])) if number else cell


def legal_board(shown: Position, game: Game, first: Side | None = None) -> Board:
    """Check a board that is in the user's own marks."""
    crosses, noughts = shown.x.bit_count(), shown.o.bit_count()
    name = f"The board {game.board(shown)} cannot occur"
    if game.lines_in(shown.x) and game.lines_in(shown.o):
        raise IllegalError(f"{name}: both sides have a line, and the first one ends the game.")
    if abs(crosses - noughts) > 1:
        raise IllegalError(
            f"{name}: X has {crosses} and O has {noughts}, but turns alternate. Check the marks."
        )
    if crosses != noughts:
        began: Side = "x" if crosses > noughts else "o"
        if first not in (None, began):
            raise IllegalError(
                f"{name} when {other(began).upper()} moves first: X has {crosses} and O has {noughts}. "
                "Leave out --first."
            )
    else:
        # With equal counts, a side that has a line moved last, and so second.
        began = first or ("o" if game.lines_in(shown.x) else "x")
    labels = Labels(game, first=began)
    position = labels.position(shown)
    to_move, moved = position.sides
    if game.lines_in(to_move):
        mark = labels.mark(position.mover)
        raise IllegalError(f"{name}: {mark} has a line, but the other side moved after it. Check the marks.")
    if game.lines_in(moved) and not reduce(and_, game.lines_in(moved)):
        raise IllegalError(f"{name}: no one move made all of its lines, and the first one ends the game.")
    return Board(position, began)


def is_reachable(position: Position, game: Game) -> bool:
    """In a game that X began."""
    try:
        return bool(legal_board(position, game, "x"))
    except IllegalError:
        return False


def _marks(symbols: Sequence[str], game: Game) -> str:
    for symbol in symbols:
        if not re.fullmatch(r"[XO.]|-?[0-9]+", symbol):
            raise UnreadableError(f"Cannot read {excerpt(symbol)} as a cell. Use X, O, and a dot for empty.")
    if numbered := unnumbered(symbols, game):
        return numbered
    used = set(symbols)
    meanings = _meanings_beside_letters(symbols) if used & {"X", "O"} else _meanings_of_numbers(used)
    if strange := sorted(used - {*meanings, *"XO."}):
        raise UnreadableError(
            f"Cannot tell what {strange[0]} stands for. Use X and O, "
            "or 1 and -1, or 1 and 2, with 0 for empty."
        )
    return "".join(meanings.get(symbol, symbol) for symbol in symbols)


def unnumbered(symbols: Sequence[str], game: Game) -> str | None:
    """The marks of a board whose empty cells show their own numbers."""
    numbers = {cell: symbol for cell, symbol in enumerate(symbols) if symbol not in ("X", "O")}
    if list(numbers.values()) == ["0"] and "O" not in symbols:
        return None
    for notation in ("index0", "index1", "numpad"):
        if all(symbol == Labels(game, notation).cell(cell) for cell, symbol in numbers.items()):
            return "".join("." if cell in numbers else symbol for cell, symbol in enumerate(symbols))
    return None


def _meanings_beside_letters(symbols: Sequence[str]) -> dict[str, str]:
    """A zero is a mistyped O where no O is used and either blanks are marked otherwise or the counts fit."""
    balanced = abs(symbols.count("X") - symbols.count("0")) <= 1
    return {"0": "O" if "O" not in symbols and ("." in symbols or balanced) else "."}


def _meanings_of_numbers(used: set[str]) -> dict[str, str]:
    if "." in used and not used & {"-1", "2"}:
        return {"1": "X", "0": "O"}
    return {"1": "X", "-1" if "-1" in used else "2": "O", "0": "."}

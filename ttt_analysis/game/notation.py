"""How cells and sides are named for the user."""

from collections.abc import Iterable
from dataclasses import dataclass

from ttt_analysis.game.position import Position, Side, Value, other
from ttt_analysis.game.rules import Game
from ttt_analysis.support.errors import unknown
from ttt_analysis.support.words import listed, plies

NOTATIONS = {
    "index0": "cells numbered from 0, row by row",
    "index1": "cells numbered from 1, row by row",
    "numpad": "cells numbered as on a numeric keypad",
    "rowcol0": "(row, column) counted from 0",
    "rowcol1": "(row, column) counted from 1",
    "algebraic": "a column letter and a row number, a1 at the bottom left",
}
DEFAULT_NOTATION = "index0"


@dataclass(frozen=True)
class Labels:
    """Turns inner cells and sides into the user's. Where O began, the inner X is the user's O."""

    game: Game
    notation: str = DEFAULT_NOTATION
    first: Side = "x"

    def __post_init__(self) -> None:
        if self.notation not in NOTATIONS:
            raise unknown("notation", self.notation, NOTATIONS)

    def cell(self, cell: int) -> str:
        row, col = divmod(cell, self.game.cols)
        from_bottom = self.game.rows - 1 - row
        match self.notation:
            case "index0":
                return str(cell)
            case "index1":
                return str(cell + 1)
            case "numpad":
                return str(from_bottom * self.game.cols + col + 1)
            case "rowcol0":
                return f"({row},{col})"
            case "rowcol1":
                return f"({row + 1},{col + 1})"
        return f"{chr(ord('a') + col)}{from_bottom + 1}"

    def cells(self, cells: Iterable[int], joiner: str = "and") -> str:
        return listed(map(self.cell, cells), joiner)

    def side(self, side: Side) -> Side:
        return side if self.first == "x" else other(side)

    def mark(self, side: Side) -> str:
        return self.side(side).upper()

    def move(self, ply: int, cell: int) -> str:
        """`ply` counts the moves made before this one."""
        return f"{self.mark('o' if ply % 2 else 'x')}{self.cell(cell)}"

    def value(self, value: Value) -> Value:
        return value if value == "draw" else self.side(value)

    def outcome(self, value: Value, plies_left: int = 0) -> str:
        if value == "draw":
            return "draw"
        return f"{self.mark(value)} wins" + (f" in {plies(plies_left)}" if plies_left else "")

    def position(self, position: Position) -> Position:
        return position if self.first == "x" else position.swapped()

    def board(self, position: Position) -> str:
        return self.game.board(self.position(position))

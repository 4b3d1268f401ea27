"""How functions and tables number their moves."""

from ttt_analysis.game.rules import Game

Move = int | tuple[int, int]


def cell_of(move: Move, kind: str, game: Game) -> int:
    """`kind` is one of ANSWERS, such as index1 or colrow0. A pair that is off the board gives -1."""
    base = kind.endswith("1")
    if isinstance(move, int):
        return move - base
    row, col = (part - base for part in (move[::-1] if kind.startswith("col") else move))
    return row * game.cols + col if 0 <= row < game.rows and 0 <= col < game.cols else -1

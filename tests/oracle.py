"""A second, plain implementation over strings, which shares no code with the package."""

from fractions import Fraction
from functools import cache


class Oracle:
    def __init__(self, rows=3, cols=3, k=3, misere=False):
        self.cells, self.misere = rows * cols, misere
        runs = [
            [(row + n * down, col + n * across) for n in range(k)]
            for row in range(rows)
            for col in range(cols)
            for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
        ]
        self.lines = [
            [r * cols + c for r, c in run] for run in runs if all(r < rows and 0 <= c < cols for r, c in run)
        ]
        self.minimax = cache(self.minimax)

    def result(self, board):
        for mark in "XO":
            if any(all(board[cell] == mark for cell in line) for line in self.lines):
                return ("o" if mark == "X" else "x") if self.misere else mark.lower()
        return None if "." in board else "draw"

    def minimax(self, board):
        if result := self.result(board):
            return result, 0

        def liking(outcome):
            value, plies = outcome
            return 0 if value == "draw" else 100 - plies if value == mover(board) else plies - 100

        value, plies = max((self.minimax(play(board, cell)) for cell in free(board)), key=liking)
        return value, plies + 1

    def every_game(self, policy, side, board=None, moves=(), chance=Fraction(1)):
        """Moves, result and chance against a random opponent. `policy` gives equally likely cells."""
        board = board or "." * self.cells
        if result := self.result(board):
            yield list(moves), result, chance
            return
        cells = policy(board) if mover(board) == side else free(board)
        for cell in cells:
            yield from self.every_game(policy, side, play(board, cell), (*moves, cell), chance / len(cells))

    def exploited(self, policy, side, board=None):
        board = board or "." * self.cells
        if result := self.result(board):
            return Fraction(result not in (side, "draw"))
        cells = policy(board) if mover(board) == side else free(board)
        chances = [self.exploited(policy, side, play(board, cell)) for cell in cells]
        return sum(chances) / len(chances) if mover(board) == side else max(chances)


def mover(board):
    return "x" if board.count("X") == board.count("O") else "o"


def free(board):
    return [cell for cell, mark in enumerate(board) if mark == "."]


def play(board, cell):
    return board[:cell] + mover(board).upper() + board[cell + 1 :]


CLASSIC = Oracle()


def five_rules(board, own=None):
    own = own or mover(board).upper()
    for mark in (own, "O" if own == "X" else "X"):
        for cell in free(board):
            if any(
                cell in line and all(board[n] == mark for n in line if n != cell) for line in CLASSIC.lines
            ):
                return cell
    return next(cell for cell in (4, 0, 2, 6, 8, 1, 3, 5, 7) if board[cell] == ".")


FIVE_RULE_GAMES = ((80, 14, 0), (350, 127, 12))

from easyAI import Negamax
from easyAI.games import TicTacToe


def move(board, mark):
    game = TicTacToe([None, None])
    game.board = [{"X": 1, "O": 2}.get(cell, 0) for cell in board]
    game.current_player = 1 if mark == "X" else 2
    return Negamax(6)(game)

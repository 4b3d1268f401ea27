import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

GAME = pyspiel.load_game("tic_tac_toe")


def move(board):
    state, cells = (
        GAME.new_initial_state(),
        [[i for i in range(9) if board[i] == mark] for mark in ("X", "O")],
    )
    while cells[state.current_player()]:
        state.apply_action(cells[state.current_player()].pop())
    return alpha_beta_search(GAME, state)[1]

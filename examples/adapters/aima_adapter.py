from aima3.games import GameState, TicTacToe, alphabeta_search


def move(board, mark):
    taken = {(r + 1, c + 1): board[r][c] for r in range(3) for c in range(3) if board[r][c] in ("X", "O")}
    free = [cell for cell in TicTacToe().initial.moves if cell not in taken]
    return alphabeta_search(GameState(mark, 0, taken, free), TicTacToe())

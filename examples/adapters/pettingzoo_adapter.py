from pettingzoo.classic import tictactoe_v3


def policy(observation):
    return observation["action_mask"].argmax()  # Your agent goes here.


def move(board):
    env, cells = tictactoe_v3.env(), [[i for i in range(9) if board[i] == mark] for mark in ("X", "O")]
    env.reset()
    for ply in range(len(cells[0]) + len(cells[1])):
        env.step(cells[ply % 2].pop())
    return policy(env.last()[0])

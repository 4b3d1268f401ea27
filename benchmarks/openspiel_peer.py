"""The same jobs in OpenSpiel: python openspiel_peer.py solve | best-response"""

import sys

import pyspiel
from open_spiel.python import policy
from open_spiel.python.algorithms import best_response, value_iteration

game = pyspiel.load_game("tic_tac_toe")
if sys.argv[1] == "solve":
    print(len(value_iteration.value_iteration(game, depth_limit=-1, threshold=0.01)))
else:
    for seat in (0, 1):
        response = best_response.BestResponsePolicy(game, seat, policy.UniformRandomPolicy(game))
        print(response.value(game.new_initial_state()))

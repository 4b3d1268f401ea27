"""Retrograde analysis: from the finished boards backwards."""

from collections import deque

from ttt_analysis.game.position import SIDES
from ttt_analysis.game.rules import Game
from ttt_analysis.solver.graph import Graph


def label_backwards(graph: Graph, game: Game) -> None:
    """Give every node its `value` and `plies`.

    Decided positions leave the queue in order of their distance from the end. So the first child to
    reach a parent with a win for its mover is the fastest win, and the last child of a parent that has
    only losing moves is the slowest loss. What is never reached is a draw.
    """
    nodes = dict(graph.nodes.items())
    undecided_moves = dict(graph.out_degree)
    queue = deque(node for node, data in nodes.items() if data.get("value") in SIDES)
    for node in queue:
        nodes[node]["plies"] = 0
    while queue:
        node = queue.popleft()
        winner, plies = nodes[node]["value"], nodes[node]["plies"]
        for parent in graph.predecessors(node):
            data = nodes[parent]
            if "value" in data:
                continue
            undecided_moves[parent] -= 1
            if SIDES[data["ply"] % 2] == winner or not undecided_moves[parent]:
                data.update(value=winner, plies=plies + 1)
                queue.append(parent)
    for data in nodes.values():
        if "plies" not in data:
            data.update(value="draw", plies=game.cells - data["ply"])

"""The state graph in networkx."""

from typing import TypeAlias

import networkx as nx

from ttt_analysis.game.position import EMPTY, Position
from ttt_analysis.game.rules import Game
from ttt_analysis.game.symmetry import canonical
from ttt_analysis.support.errors import LimitError

Graph: TypeAlias = "nx.DiGraph[str]"
MAX_NODES = 500_000


def build_graph(
    game: Game, root: Position = EMPTY, reduced: bool = False
) -> tuple[Graph, dict[Position, str]]:
    """Everything reachable from `root`, and the node of each position.

    Nodes have `ply` and `terminal`; finished boards also have `value`. Edges have `move`. In the
    `reduced` graph one node stands for all images of a board, and an edge keeps its lowest move.
    """
    graph: Graph = nx.DiGraph(**game.to_dict())
    nodes = {root: game.board(root)}
    queue = [root]
    edges = []
    for position in queue:
        node, ply = nodes[position], position.ply
        if result := game.result(position):
            graph.add_node(node, ply=ply, terminal=True, value=result)
            continue
        graph.add_node(node, ply=ply, terminal=False)
        for cell in game.free_cells(position):
            child = canonical(game, position.play(cell)) if reduced else position.play(cell)
            if (target := nodes.get(child)) is None:
                at = cell + cell // game.cols
                target = nodes[child] = (
                    game.board(child) if reduced else node[:at] + "XO"[ply % 2] + node[at + 1 :]
                )
                queue.append(child)
            edges.append((node, target, {"move": cell}))
        if len(nodes) > MAX_NODES:
            raise LimitError(
                f"More than {MAX_NODES:,} positions follow {game.board(root)}, "
                "which is the limit for a graph. "
                "Start from a board with more marks."
            )
    if reduced:
        lowest = {(parent, child): move for parent, child, move in reversed(edges)}
        edges = [edge for edge in edges if lowest[edge[:2]] is edge[2]]
    graph.add_edges_from(edges)
    return graph, nodes

"""A graph as a file."""

import csv
import json
from collections.abc import Callable
from pathlib import Path

import networkx as nx

from ttt_analysis.solver.graph import Graph
from ttt_analysis.support.writing import replacing
from ttt_analysis.views.palette import TINTS


def _write_json(graph: Graph, path: Path) -> None:
    path.write_text(json.dumps(nx.node_link_data(graph, edges="edges")), encoding="utf-8")


def _write_csv(graph: Graph, path: Path) -> None:
    """One row for each move."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(
            ["source", "target", "move", "source_value", "source_plies", "target_value", "target_plies"]
        )
        for (source, target), edge in graph.edges.items():
            ends = [graph.nodes[node][key] for node in (source, target) for key in ("value", "plies")]
            writer.writerow([source, target, edge["move"], *ends])


def _write_dot(graph: Graph, path: Path) -> None:
    """Boards need no escaping, so this needs neither pydot nor pygraphviz."""
    with path.open("w", encoding="utf-8") as file:
        file.write('digraph game {\n  node [shape=box, style=filled, fontname="Courier"];\n')
        for board, data in graph.nodes(data=True):
            label = "\\n".join([*board.split("/"), f"{data['value']} {data['plies']}"])
            facts = f'value="{data["value"]}", plies={data["plies"]}, ply={data["ply"]}'
            file.write(f'  "{board}" [label="{label}", fillcolor="{TINTS[data["value"]]}", {facts}];\n')
        for (source, target), edge in graph.edges.items():
            file.write(f'  "{source}" -> "{target}" [label={edge["move"]}, move={edge["move"]}];\n')
        file.write("}\n")


WRITERS: dict[str, Callable[[Graph, Path], None]] = {
    ".graphml": nx.write_graphml,
    ".gexf": nx.write_gexf,
    ".dot": _write_dot,
    ".gv": _write_dot,
    ".json": _write_json,
    ".csv": _write_csv,
}


def write_graph(graph: Graph, path: Path) -> None:
    with replacing(path) as partial:
        WRITERS[path.suffix.lower()](graph, partial)

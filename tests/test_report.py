import json
import shutil
import subprocess

import matplotlib
import networkx as nx
import pandas as pd
import pytest
from conftest import cli, refusal, run
from matplotlib.figure import Figure
from pypdf import PdfReader
from sources import SEARCH

from ttt_analysis import audit, charts
from ttt_analysis.analysis import statistics, studies
from ttt_analysis.views.report import typesetting


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.pdf"
    cli("report", "-o", path)
    return path


def test_the_first_page_answers_alone(report):
    first = pages(report)[0]
    assert all(
        text in first
        for text in ("game is a draw", "beaten in 12 ways", "Unbeatable", "O2??", "4/315", "1 of")
    )


def test_contents_and_claims(report):
    text = " ".join(pages(report))
    assert all(
        words in text
        for words in ("6 blunders", "12 win paths", "138 distinct endings", "765 symmetry classes")
    )
    assert "There are 8 lines. True" in text
    assert "are optimal. False They lose 0 games as X and 12 as O" in text
    assert "Seed 1 gives five" in text
    reader = PdfReader(report)
    assert len([each for each in reader.outline if not isinstance(each, list)]) == 6
    assert not any(page.images for page in reader.pages)


def test_the_same_input_gives_the_same_bytes(report, tmp_path):
    (tmp_path / "matplotlibrc").write_text("font.size: 30\naxes.facecolor: red\n")
    assert run("report", "-o", "again.pdf", cwd=tmp_path).returncode == 0
    assert (tmp_path / "again.pdf").read_bytes() == report.read_bytes()


def test_markup_stays_text(write, tmp_path, monkeypatch):
    markup = '#panic("x") $y$ <b> [red] *z*'
    write(
        "#a$b[red].py",
        SEARCH + f"def move(board, mark):\n assert not trap(board), {markup!r}\n return good(board, mark)[0]",
    )
    monkeypatch.chdir(tmp_path)
    cli("report", "#a$b[red].py", "-o", "r.pdf")
    text = " ".join(pages("r.pdf"))
    assert "Can #a$b[red].py be beaten?" in text
    assert markup in text


@pytest.mark.parametrize(
    "flags", [["--size", "4x4", "--k", "3"], ["--size", "2x3", "--misere"], ["--size", "1x1"]], ids=" ".join
)
def test_other_boards_say_what_is_left_out(flags, tmp_path):
    cli("report", "-o", tmp_path / "r.pdf", *flags)
    assert "Left out: the strategy maps" in " ".join(pages(tmp_path / "r.pdf"))


def test_png_pages_and_figures(tmp_path):
    cli("report", "--size", "2x3", "-o", tmp_path / "r.png", "--figures", tmp_path / "figures")
    assert (tmp_path / "r-02.png").read_bytes().startswith(b"\x89PNG")
    names = {
        kind: {path.stem for path in (tmp_path / "figures").glob(f"*.{kind}")} for kind in ("png", "svg")
    }
    assert names["png"] == names["svg"] >= {"class-graph", "openings", "endings"}


def test_bad_outputs_are_refused_before_the_work(tmp_path):
    (tmp_path / "file").touch()
    assert ".pdf or .png" in refusal("report", "absent.py", "-o", tmp_path / "r.docx")
    assert "not a folder" in refusal("report", "absent.py", "-o", tmp_path / "file" / "r.pdf")


def test_a_failure_leaves_the_earlier_report(tmp_path, monkeypatch):
    (path := tmp_path / "r.pdf").write_text("earlier")
    monkeypatch.setattr(typesetting.typst, "compile", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        cli("report", "--size", "2x2", "-o", path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_chart_data(classic):
    assert {value: len(boards) for value, boards in statistics.endings(classic).items()} == {
        "x": 91,
        "o": 44,
        "draw": 3,
    }
    assert [counts[0] for counts in statistics.plies_to_end(classic).values()] == [626, 316, 16]
    assert sum(map(sum, statistics.plies_to_end(classic).values())) == 5478
    assert statistics.mistakes_by_ply(audit().seats["second"])["blunder"] == {4: 6}
    assert [record.lost for record in studies.rule_records(classic)][::8] == [12, 0]
    assert set(studies.winning_boards_by_seed(classic)) <= set(range(2, 12))
    for side, rival in ("xo", "ox"):
        assert rival not in {
            classic.game.result(step.position) for step in statistics.strategy(classic, side)
        }


def test_charts_draw_on_given_axes_and_leave_matplotlib_alone(classic):
    before = dict(matplotlib.rcParams.copy())
    for name in charts.__all__:
        ax = Figure().add_subplot()
        subject = (
            [audit()] if name in ("win_tree", "mistakes_by_ply") else [classic, *[4] * (name == "replies")]
        )
        assert getattr(charts, name)(*subject, ax=ax) is ax.figure
        assert ax.has_data()
    assert dict(matplotlib.rcParams.copy()) == before
    assert (
        sum(bar.get_height() for bar in charts.positions_by_ply(classic, reduced=True).axes[0].patches) == 765
    )


READERS = {
    "graphml": nx.read_graphml,
    "gexf": nx.read_gexf,
    "json": lambda path: nx.node_link_graph(json.loads(path.read_text()), edges="edges"),
}


@pytest.mark.parametrize("ending", READERS)
def test_exports_read_back(ending, classic, tmp_path):
    cli("export", "-o", tmp_path / f"g.{ending}")
    graph = READERS[ending](tmp_path / f"g.{ending}")
    for data in (*graph.nodes.values(), *graph.edges.values()):
        data.pop("label", None), data.pop("id", None)  # GEXF requires these.
    assert (dict(graph.nodes), dict(graph.edges)) == (dict(classic.graph.nodes), dict(classic.graph.edges))


def test_csv_and_parts_of_the_graph(tmp_path):
    assert "765 positions" in cli("export", "--reduced", "-o", tmp_path / "g.json").stdout
    cli("export", "--against", "heuristic", "-o", tmp_path / "g.csv")
    moves = pd.read_csv(tmp_path / "g.csv")
    assert len({*moves.source, *moves.target}) == 459
    assert moves.query("target_value == 'x' and target_plies == 0").target.nunique() == 3


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_dot_renders(tmp_path):
    cli("export", "--below", "XOX.O....", "-o", tmp_path / "g.dot")
    assert (
        b"XOX" in subprocess.run(["dot", "-Tsvg", tmp_path / "g.dot"], capture_output=True, check=True).stdout
    )

"""Putting the report together and writing its files."""

import io
import json
import re
from pathlib import Path

import matplotlib
import matplotlib.style
import typst

from ttt_analysis.analysis.results import Audit
from ttt_analysis.game.notation import Labels
from ttt_analysis.solver.solution import Solution
from ttt_analysis.support.writing import write_files
from ttt_analysis.views import palette
from ttt_analysis.views.report import audit_pages, game_pages
from ttt_analysis.views.report.document import Document

_PAGE_PPI = 150
_FIGURE_DPI = 200
# Text stays text, and ids do not vary from run to run.
_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "ttt-analyze", "hatch.linewidth": 0.5}
_BEYOND_DEJAVU = re.compile(r"[\u0900-\u1cff\u2e80-\U0010ffff]")


def write_report(
    solution: Solution, audit: Audit, labels: Labels, path: Path, figures: Path | None
) -> list[Path]:
    """Returns the PDF, or the pages. Nothing is replaced until everything is made."""
    with matplotlib.style.context(["default", _SETTINGS]):
        document = compose(solution, audit, labels)
        extras = _figure_files(document, figures) if figures else {}
    if path.suffix.lower() == ".pdf":
        files = {path: _typeset(document, solution, "pdf")[0]}
    else:
        pages = _typeset(document, solution, "png")
        files = {path.with_stem(f"{path.stem}-{number:02}"): page for number, page in enumerate(pages, 1)}
    write_files(files | extras)
    return list(files)


def compose(solution: Solution, audit: Audit, labels: Labels) -> Document:
    document = Document()
    audit_pages.first_page(document, solution, audit, labels)
    audit_pages.audit_section(document, audit, labels)
    game_pages.game_section(document, solution, labels)
    game_pages.strategy_section(document, solution)
    game_pages.comparison_section(document, solution)
    game_pages.claims_section(document, solution)
    return document


def _typeset(document: Document, solution: Solution, kind: str) -> list[bytes]:
    colours = {name.lower(): getattr(palette, name) for name in ("INK", "RULE", "PAPER")}
    data = json.dumps(
        {"blocks": document.blocks, "colours": colours, "game": solution.game.to_dict()}, ensure_ascii=False
    )
    made = typst.compile(  # type: ignore[call-overload]
        Path(__file__).with_name("report.typ").read_bytes(),
        format=kind,
        ppi=_PAGE_PPI,
        sys_inputs={"report": data},
        # matplotlib's own DejaVu makes the bytes the same on every machine, unless a name needs other
        # letters.
        font_paths=[str(Path(matplotlib.get_data_path(), "fonts", "ttf"))],
        ignore_system_fonts=not _BEYOND_DEJAVU.search(data),
    )
    return made if isinstance(made, list) else [made]


def _figure_files(document: Document, folder: Path) -> dict[Path, bytes]:
    files = {}
    for name, chart in document.charts.items():
        image = io.BytesIO()
        chart.savefig(image, format="png", dpi=_FIGURE_DPI, metadata={"Software": None})
        files[folder / f"{name}.png"] = image.getvalue()
        files[folder / f"{name}.svg"] = document.drawings[name].encode()
    return files

"""A report as a list of blocks. Text travels to Typst as JSON strings, so it is never read as markup."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib.figure import Figure

from ttt_analysis.support.words import printable

Block = dict[str, Any]


class Document:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.charts: dict[str, Figure] = {}
        self.drawings: dict[str, str] = {}
        """Each chart as SVG."""

    def add(self, kind: str, **fields: object) -> None:
        self.blocks.append({"kind": kind, **fields})

    def heading(self, text: str, level: int = 1) -> None:
        self.add("heading", text=text, level=level)

    def text(self, *sentences: str, leads: bool = False) -> None:
        """Text that `leads` stays on the page of what follows it."""
        self.add("text", text=printable(" ".join(filter(None, sentences))), leads=leads)

    def left_out(self, what: str, why: str) -> None:
        self.add("aside", text=f"Left out: {what}, {why}.")

    def table(self, head: Sequence[str], rows: Iterable[Sequence[str]], widths: Sequence[float] = ()) -> None:
        """With `widths` it is a table of prose; without, of figures."""
        self.add("table", head=head, rows=[[printable(cell) for cell in row] for row in rows], widths=widths)

    def cards(self, cards: Iterable[tuple[str, str]]) -> None:
        """Boards, each with its text beside it."""
        self.add("cards", cards=[{"board": board, "text": printable(text, 600)} for board, text in cards])

    def figure(
        self, charts: dict[str, Figure], caption: str, titles: Sequence[str] = (), whole_page: bool = False
    ) -> None:
        self.charts |= charts
        self.drawings |= {name: _svg(chart) for name, chart in charts.items()}
        panels = [
            {
                "drawing": self.drawings[name],
                "inches": chart.get_figwidth(),
                "title": titles[index] if titles else "",
            }
            for index, (name, chart) in enumerate(charts.items())
        ]
        self.add("figure", panels=panels, caption=caption, whole_page=whole_page)


def _svg(chart: Figure) -> str:
    text = io.StringIO()
    chart.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()

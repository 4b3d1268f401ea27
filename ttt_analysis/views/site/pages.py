"""Every file of the site, as text."""

from collections import defaultdict
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from ttt_analysis.analysis.playable import Playable
from ttt_analysis.game.notation import NOTATIONS, Labels
from ttt_analysis.game.position import EMPTY, Position, Value, other, positions_along
from ttt_analysis.game.rules import CLASSIC
from ttt_analysis.support.errors import InputError
from ttt_analysis.support.words import counted, printable
from ttt_analysis.views import board_svg, palette, phrases

MAX_PATHS_LISTED = 1000
_LONGEST_DELAY = 60


@dataclass(frozen=True)
class SiteOptions:
    hints: bool = False
    scoreboard: bool = False
    delay: float = 0.5

    def __post_init__(self) -> None:
        if not 0 <= self.delay <= _LONGEST_DELAY:
            raise InputError(
                f"A delay of {self.delay} s cannot be used. Give one from 0 to {_LONGEST_DELAY}."
            )


def render_site(playable: Playable, labels: Labels, options: SiteOptions) -> dict[str, str]:
    templates = Environment(
        loader=PackageLoader("ttt_analysis.views.site"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    site = _Site(playable, labels, options)
    game_page = templates.get_template("game.html")
    files = {site.link(position): game_page.render(site.game_page(position)) for position in playable.moves}
    files["proof.html"] = templates.get_template("proof.html").render(site.proof_page())
    files["style.css"] = templates.get_template("style.css").render(
        palette=palette, pause=round(options.delay % 1, 3)
    )
    if options.scoreboard:
        names = ["Player", "Draw", "AI"] if playable.ai_side else ["X", "Draw", "O"]
        files["score.js"] = templates.get_template("score.js").render(names=names)
    return files


class _Site:
    def __init__(self, playable: Playable, labels: Labels, options: SiteOptions) -> None:
        self._playable, self._labels, self._options, self._game = playable, labels, options, labels.game
        self._player = other(playable.ai_side) if playable.ai_side else "x"
        self._last_replies: dict[Position, set[int]] = defaultdict(set)
        for position, cells in playable.moves.items():
            for cell in cells if position.mover == playable.ai_side else ():
                self._last_replies[position.play(cell)].add(cell)

    def link(self, position: Position) -> str:
        # A leading dot, dash or underscore would trouble shells and static hosts.
        return (
            "index.html"
            if position == EMPTY
            else f"p{self._game.marks(position).lower().replace('.', '-')}.html"
        )

    def game_page(self, position: Position) -> dict[str, object]:
        game, moves, result = self._game, self._playable.moves[position], self._game.result(position)
        ais_turn = position.mover == self._playable.ai_side and not result
        return {
            "title": self._title(position, result),
            "note": self._note(position, failed=ais_turn and not moves),
            "view": f"0 0 {10 * game.cols} {10 * game.rows}",
            "grid": board_svg.grid_path(game),
            "cells": [
                self._cell(position, cell, mark, cell in moves and not ais_turn)
                for cell, mark in enumerate(game.marks(position))
            ],
            "strike": board_svg.strike_path(game, position),
            "ai_won": len(self._last_replies[position]) == 1,
            "reply": self.link(position.play(moves[0])) if ais_turn and moves else None,
            "delay": f"{round(self._options.delay, 3):g}",
            "scoreboard": self._options.scoreboard,
            "opening": position.ply == (self._player == "o"),
            "winner": None if result is None else (self._player, "draw", other(self._player)).index(result),
        }

    def proof_page(self) -> dict[str, object]:
        solution, audit = self._playable.solution, self._playable.audit
        if audit is None:
            figures = {"Positions": f"{len(self._playable.moves):,}"}
            figures |= {
                f"Games: {self._labels.outcome(value)}": f"{count:,}"
                for value, count in (solution.census.games or {}).items()
            }
            answer = phrases.game_value(solution)
            return {
                "title": "Can this game be won?",
                "answer": answer,
                "notes": [f"{self._game}."],
                "paths": [],
                "figures": figures,
            }
        (seat,) = audit.audited.values()
        writer, lost = phrases.PathWriter(seat, self._labels), seat.tree.totals.lost
        cut = f" (the {MAX_PATHS_LISTED:,} shortest)" if lost > MAX_PATHS_LISTED else ""
        return {
            "title": "Can this AI be beaten?",
            "answer": {"beatable": "Yes. ", "unbeatable": "No. "}.get(seat.verdict, "")
            + phrases.verdict(audit),
            "notes": [
                f"{self._game}. {phrases.game_value(solution)}",
                *phrases.coverage(audit),
                *phrases.premises(audit),
            ],
            "paths_title": f"{counted(lost, 'way')} to win{cut}",
            "notation": NOTATIONS[self._labels.notation],
            "paths": [
                list(zip(writer.moves(path), map(self.link, positions_along(path)[1:])))
                for path in seat.win_paths(MAX_PATHS_LISTED)
            ],
            "figures": phrases.figures(seat),
        }

    def _title(self, position: Position, result: Value | None) -> str:
        mark, ai_side = position.mover.upper(), self._playable.ai_side
        if result == "draw":
            return "Draw"
        if ai_side is None:
            return f"{result.upper()} wins" if result else f"{mark} to move"
        if result:
            return "The AI wins" if result == ai_side else "You win"
        if position.mover == ai_side:
            return f"The AI's turn ({mark})" if self._playable.moves[position] else "The AI failed to move"
        return f"Your turn ({mark})"

    def _note(self, position: Position, failed: bool) -> str:
        if failed and self._playable.audit:
            (seat,) = self._playable.audit.audited.values()
            return printable(seat.faults[position].message)
        game = self._game
        if position.ply > 1 or game == CLASSIC:
            return ""
        return f"{game.k} in a row {'loses' if game.misere else 'wins'}."

    def _cell(self, position: Position, cell: int, mark: str, playable: bool) -> dict[str, object]:
        row, col = divmod(cell, self._game.cols)
        x, y = board_svg.corner(self._game, cell)
        hinted = playable and self._options.hints
        return {
            "place": f"row {row + 1} column {col + 1}",
            "x": x,
            "y": y,
            "link": self.link(position.play(cell)) if playable else None,
            "hint": phrases.worth(*self._playable.solution.outcome(position.play(cell))) if hinted else None,
            "mark": mark.strip("."),
            "path": board_svg.mark_path(self._game, cell, mark),
            "new": self._last_replies[position] == {cell},
        }

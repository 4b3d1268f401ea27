"""What `compare` shows."""

from rich.console import Console
from rich.table import Table

from ttt_analysis.analysis.comparison import Comparison
from ttt_analysis.analysis.head_to_head import Pairing, head_to_head
from ttt_analysis.analysis.results import SeatAudit, SkippedSeat
from ttt_analysis.game.position import VALUES
from ttt_analysis.support.words import percent
from ttt_analysis.views.palette import SYMBOLS
from ttt_analysis.views.terminal import parts

_HEAD_TO_HEAD_SHOWN = 6


def show_comparison(console: Console, comparison: Comparison) -> None:
    audits, ranking = comparison.audits, comparison.ranking()
    proved = sum(audit.unbeatable for audit in audits)
    console.print(f"{audits[0].game}. Proved unbeatable: {proved} of {len(audits)}.", style="bold")
    parts.heading(console, "Ranking", "with the chance of losing to a random opponent")
    headers = [header for seat in audits[0].seats for header in (f"Moving {seat}", "Loses")]
    table = parts.table("Rank", "AI", *headers, right=(0, 3, 5))
    for column in table.columns[2:]:
        column.no_wrap = True
    for rank, index in ranking:
        cells = [
            cell
            for seat in audits[index].seats.values()
            for cell in (parts.verdict_text(seat.verdict), _loss(seat))
        ]
        table.add_row(str(rank), parts.plain(audits[index].ai), *cells)
    console.print(table)
    players = [index for _, index in ranking if audits[index].audited]
    shown = players[:_HEAD_TO_HEAD_SHOWN]
    if pairings := head_to_head({index: audits[index] for index in shown}):
        parts.heading(console, "Head to head", "the row plays X and the column O; = is a draw")
        console.print(_pairing_table(comparison, shown, pairings))
        parts.and_more(
            console, len(players) - _HEAD_TO_HEAD_SHOWN, "--json holds every pairing, as fractions."
        )
    _show_notes(console, comparison)


def _loss(seat: SeatAudit | SkippedSeat) -> str:
    if isinstance(seat, SkippedSeat):
        return ""
    return "sampled" if seat.sampled else percent(seat.tree.totals.loss_to_random)


def _pairing_table(comparison: Comparison, players: list[int], pairings: list[Pairing]) -> Table:
    by_players = {(pairing.x, pairing.o): pairing for pairing in pairings}
    letters = "ABCDEFGH"[: len(players)]
    table = parts.table("", "", *letters)
    for column in table.columns[2:]:
        column.no_wrap = True
    for letter, x in zip(letters, players):
        table.add_row(
            letter, parts.plain(comparison.audits[x].ai), *(_result(by_players.get((x, o))) for o in players)
        )
    return table


def _result(pairing: Pairing | None) -> str:
    if pairing is None or pairing.chances is None:
        return "-" if pairing is None else "sampled"
    shares = [(SYMBOLS[value], pairing.chances[value]) for value in VALUES] + [("fault", pairing.fault)]
    return "\n".join(
        symbol if share == 1 else f"{symbol} {percent(share)}" for symbol, share in shares if share
    )


def _show_notes(console: Console, comparison: Comparison) -> None:
    notes = []
    for audit in comparison.audits:
        reasons = dict.fromkeys(seat.reason for seat in audit.seats.values() if isinstance(seat, SkippedSeat))
        notes += [f"{audit.ai} was skipped: {' '.join(reason.split())}" for reason in reasons]
        wrong = next((check for check in audit.helpers if check.wrong), None)
        notes += [f"{audit.ai}: {wrong.name}() is wrong on {wrong.wrong:,} boards."] if wrong else []
    if any(audit.assumes for audit in comparison.audits):
        notes.append("Some verdicts rest on assumptions; audit-ai on one AI lists them, as does --json.")
    if notes:
        parts.heading(console, "Notes")
        parts.bullets(console, notes)

"""The first page, and the audit."""

from collections.abc import Iterable, Sequence
from itertools import islice

from ttt_analysis.analysis.results import Audit, SeatAudit, shortest_loss
from ttt_analysis.analysis.tree import Seat
from ttt_analysis.game.notation import NOTATIONS, Labels
from ttt_analysis.game.position import EMPTY, positions_along
from ttt_analysis.solver.solution import Solution
from ttt_analysis.support.words import counted, printable
from ttt_analysis.views import phrases
from ttt_analysis.views.board_svg import board_svg
from ttt_analysis.views.palette import PAPER, VERDICT_COLOURS
from ttt_analysis.views.plots import audit_charts
from ttt_analysis.views.report.document import Block, Document

MAX_BLUNDERS = 24
MAX_PATHS = 24
MAX_FIXES = 36
MAX_FAULTS = 8
_LONGEST_TITLE = 90


def first_page(document: Document, solution: Solution, audit: Audit, labels: Labels) -> None:
    document.add(
        "cover",
        title=f"Can {printable(audit.ai, _LONGEST_TITLE)} be beaten?",
        subtitle=f"{audit.game}. {phrases.game_value(solution)}",
        answer=phrases.verdict(audit),
        seats=[
            {
                "title": phrases.seat_title(seat),
                "verdict": result.verdict.replace("-", " ").capitalize(),
                "colour": VERDICT_COLOURS[result.verdict],
            }
            for seat, result in audit.seats.items()
        ],
    )
    if loss := shortest_loss(audit):
        path, seat = loss
        document.add("label", text="The shortest game that beats it")
        document.add("strips", strips=_strips([path], seat, labels), large=True)
        document.text(
            *(
                f"Move {move.position.ply + 1} is the blunder (??). {phrases.mistake(move, seat, labels)}"
                for move in seat.blunders_along(path)[-1:]
            )
        )
    if audit.audited:
        document.table(*phrases.summary_table(audit))
    findings = [phrases.pattern(pattern, labels) for pattern in audit.patterns[:1]]
    findings += [
        f"{check.name}() gets {counted(check.wrong, 'board')} wrong."
        for check in audit.helpers
        if check.wrong
    ][:1]
    findings += [
        phrases.patch_summary(seat, f" moving {name}")
        for name, seat in audit.audited.items()
        if seat.needs_a_patch
    ]
    if findings:
        document.add("label", text="What goes wrong, and the cure")
        document.text(*findings)
    document.add("label", text="How this is known")
    document.text(
        "The game was solved backwards, "
        f"which gives each of its {solution.census.positions:,} positions a value.",
        "The AI was then asked for its move in every position that "
        "an opponent can lead it to, and each move was",
        "graded against those values.",
        *phrases.coverage(audit),
        *phrases.premises(audit),
    )
    numbers = {cell: (labels.cell(cell), PAPER) for cell in range(audit.game.cells)}
    key = (
        f"Moves are written with {NOTATIONS[labels.notation]}. On a board, "
        "a boxed cell is a blunder, and a star is a better move."
    )
    document.add("contents", board=board_svg(EMPTY, labels, notes=numbers), text=key)


def audit_section(document: Document, audit: Audit, labels: Labels) -> None:
    document.heading("The audit")
    if wrong := [check for check in audit.helpers if check.example is not None]:
        document.cards((board_svg(check.example or EMPTY, labels), phrases.helper(check)) for check in wrong)
    document.text(*(phrases.pattern(pattern, labels) for pattern in audit.patterns))
    for seat, result in audit.audited.items():
        if result.needs_a_patch:
            _failing_seat(document, audit, seat, labels)
        else:
            document.heading(f"{phrases.seat_title(seat)}: {result.verdict.replace('-', ' ')}", 2)
            totals = result.tree.totals
            document.text(
                f"It wins {totals.won:,} games, draws {totals.drawn:,} and loses none, "
                f"over {len(result.tree):,} positions.",
                f"It lets {counted(len(result.missed_wins), 'win')} slip to a draw."
                if result.missed_wins
                else "",
            )
    if any(seat.blunders or seat.missed_wins or seat.slow_wins for seat in audit.audited.values()):
        document.figure(
            {"mistakes-by-ply": audit_charts.mistakes_by_ply(audit)},
            "Mistakes by ply. A blunder loses the game, "
            "a missed win only draws it, and a slow win still wins.",
        )


def _failing_seat(document: Document, audit: Audit, name: Seat, labels: Labels) -> None:
    seat, title = audit.audited[name], phrases.seat_title(name)
    if seat.faults:
        document.heading(f"{title}: {counted(len(seat.faults), 'fault')}", 2)
        faults = islice(seat.faults.items(), MAX_FAULTS)
        document.cards(
            (board_svg(position, labels), f"{fault.kind}: {fault.message}") for position, fault in faults
        )
        _note_cut(document, len(seat.faults), MAX_FAULTS, "faults")
    if seat.blunders:
        document.heading(f"{title}: {counted(len(seat.blunders), 'blunder')}", 2)
        document.cards(
            (
                board_svg(move.position.play(move.cell), labels, move.cell, True, move.better),
                phrases.mistake(move, seat, labels),
            )
            for move in seat.blunders[:MAX_BLUNDERS]
        )
        _note_cut(document, len(seat.blunders), MAX_BLUNDERS, "blunders")
    if lost := seat.tree.totals.lost:
        document.heading(f"{title}: {counted(lost, 'win path')}", 2)
        document.add("strips", strips=_strips(seat.win_paths(MAX_PATHS), seat, labels), large=False)
        _note_cut(document, lost, MAX_PATHS, "win paths")
        which = (
            "The win paths"
            if lost <= audit_charts.MAX_TREE_PATHS
            else f"The {audit_charts.MAX_TREE_PATHS} shortest win paths"
        )
        document.figure(
            {f"win-tree-{name}": audit_charts.win_tree(audit, name, notation=labels.notation)},
            f"{which} as a tree. In all they end on {counted(len(seat.tree.lost_boards), 'board')}, "
            f"or {seat.lost_board_classes:,} up to symmetry.",
        )
    document.heading(f"{title}: the patch", 2)
    document.text(
        phrases.patch_summary(seat),
        "On each board, play the star." if seat.patch else "",
        leads=bool(seat.patch),
    )
    if seat.patch:
        fixes = islice(seat.patch.moves.items(), MAX_FIXES)
        boards = [
            {"board": board_svg(position, labels, starred=[cell]), "text": labels.move(position.ply, cell)}
            for position, cell in fixes
        ]
        document.add("gallery", boards=boards)
        _note_cut(document, len(seat.patch.moves), MAX_FIXES, "replaced moves")


def _strips(paths: Iterable[Sequence[int]], seat: SeatAudit, labels: Labels) -> list[list[Block]]:
    writer = phrases.PathWriter(seat, labels)
    return [
        [
            {"board": board_svg(position, labels, cell, move.endswith("??")), "text": move}
            for position, cell, move in zip(positions_along(path)[1:], path, writer.moves(path))
        ]
        for path in paths
    ]


def _note_cut(document: Document, total: int, shown: int, what: str) -> None:
    if total > shown:
        document.add(
            "aside", text=f"These are the first {shown} of {total:,} {what}; audit-ai lists the rest."
        )

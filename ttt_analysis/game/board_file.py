"""Reading a file of boards: drawn grids, one board a line, or CSV."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ttt_analysis.game.board_reader import Board, read_board, symbol_of
from ttt_analysis.game.cell_text import is_rule, literal, split_cells
from ttt_analysis.game.rules import Game
from ttt_analysis.support.errors import InputError, UnreadableError
from ttt_analysis.support.reading import csv_rows

Row = tuple[int, list[str]]
Entry = tuple[int, object]
"""A line number, and what should be a board."""

_BOARD_HEADING = re.compile(r"board|position|state|grid|key|fen", re.I)
_OTHER_HEADING = re.compile(
    r"|id|index|no|n|#|row|game|ply|turn|player|class|label|value|result|winner|move|action|score|unnamed.*",
    re.I,
)
_SAMPLE_ROWS = 200
_TITLE_ROWS = 10
_PLACE_NAMES = (
    [row + col for row in "tmb" for col in "lmr"],
    [row + col for row in ("top", "middle", "bottom") for col in ("left", "middle", "right")],
)


def read_boards(text: str, name: str, game: Game, first: str | None = None) -> list[Board]:
    boards = []
    for line, entry in _entries(text, game):
        try:
            boards.append(read_board(entry, game, first))
        except InputError as error:
            raise type(error)(f"{name}, row {line}: {error}") from None
    if not boards:
        raise UnreadableError(f"{name} holds no board. Give a drawn grid, one board a line, or a CSV file.")
    return boards


def looks_like_board(entry: object, game: Game) -> bool:
    """Whether it has the right number of cells and nothing strange in them. It may still be illegal."""
    with suppress(InputError):
        symbols = [symbol_of(cell) for cell in split_cells(entry, game)]
        numbers = {symbol for symbol in symbols if symbol not in ("X", "O", ".")}
        return all(re.fullmatch(r"-?\d\d?", number) for number in numbers)
    return False


def find_boards(rows: Sequence[Row], game: Game) -> tuple[range, list[str], list[Row]] | None:
    """The columns of a table that hold boards, its heading, and its data rows."""
    rows = _with_cells_in_order(rows, game)
    sample = [fields for _, fields in rows[:_SAMPLE_ROWS] if any(field.strip() for field in fields)]
    width = max(map(len, sample), default=0)
    spans = [range(start, start + 1) for start in range(width)]
    spans += [range(start, start + game.cells) for start in range(width - game.cells + 1)]
    votes = Counter({span: sum(_holds_board(fields, span, game) for fields in sample) for span in spans})
    if not any(votes.values()):
        return None

    def heading_of(span: range) -> tuple[int, list[str]]:
        start = next(n for n, (_, fields) in enumerate(rows) if _starts_data(fields, span, game))
        above = [fields for _, fields in rows[:start] if any(field.strip() for field in fields)]
        return start, above[-1] if above and len(above[-1]) >= span.stop else []

    def merit(span: range) -> tuple[bool, int, int]:
        names = [name.strip() for name in heading_of(span)[1][span.start : span.stop]]
        named = sum(bool(_BOARD_HEADING.search(name)) for name in names) if len(span) == 1 else 0
        foreign = sum(bool(_OTHER_HEADING.fullmatch(name)) for name in names) if len(span) > 1 else -1
        return (
            2 * votes[span] >= max(votes.values()),
            named - foreign,
            sum(_is_legal(pick(fields, span), game) for fields in sample),
        )

    span = max((span for span in spans if votes[span]), key=merit)
    start, heading = heading_of(span)
    data = [row for row in rows[start:] if row[1] != heading and not _is_filler(row[1], span, game)]
    return span, heading, data


def pick(fields: list[str], span: range) -> object:
    if len(span) == 1:
        return fields[span.start] if span.start < len(fields) else ""
    return fields[span.start : span.stop]


def _with_cells_in_order(rows: Sequence[Row], game: Game) -> Sequence[Row]:
    """Columns that are named for their cells, as TL to BR or cell0 to cell8, may come in any order."""
    for _, heading in rows[:_TITLE_ROWS]:
        names = [re.sub(r"[\W_]|square", "", name.lower()) for name in heading]
        stem = next((name[:-1] for name in names if re.fullmatch(r"[a-z]+1", name)), "cell")
        numbered = ([f"{stem}{cell + base}" for cell in range(game.cells)] for base in (0, 1))
        for cells in (*_PLACE_NAMES, *numbered):
            if len(cells) == game.cells and set(cells) <= set(names):
                order = [names.index(name) for name in cells]
                order += [column for column in range(len(names)) if column not in order]
                return [
                    (line, [fields[column] for column in order] if len(fields) >= len(order) else fields)
                    for line, fields in rows
                ]
    return rows


def _holds_board(fields: list[str], span: range, game: Game) -> bool:
    return len(fields) >= span.stop and looks_like_board(pick(fields, span), game)


def _starts_data(fields: list[str], span: range, game: Game) -> bool:
    """Headings such as 0,1,2,... read as an empty board, and are not data. A mistyped board is."""
    if _is_filler(fields, span, game):
        return False
    if len(span) == 1:
        return _holds_board(fields, span, game) or _is_near_miss(str(pick(fields, span)))
    cells = [field.strip() for field in fields[span.start : span.stop]]
    counting = all(cell.isdigit() for cell in cells) and len(set(cells)) == len(cells)
    marks = sum(symbol_of(cell) in ("X", "O") for cell in cells)
    return not counting and (_holds_board(fields, span, game) or marks > 1)


def _is_near_miss(text: str) -> bool:
    marks = sum(symbol_of(char) in ("X", "O") or char in "._/" for char in text)
    return len(text) > 2 and marks > 0.6 * len(text)


def _is_filler(fields: list[str], span: range, game: Game) -> bool:
    """A comment or a blank row. A board of spaces is neither."""
    if _holds_board(fields, span, game) and len(span) == 1:
        return False
    return not any(field.strip() for field in fields) or fields[0].startswith(("# ", "```"))


def _is_legal(entry: object, game: Game) -> bool:
    with suppress(InputError):
        return bool(read_board(entry, game))
    return False


def _entries(text: str, game: Game) -> list[Entry]:
    whole = literal(text) if text.lstrip().startswith("[") else None
    if isinstance(whole, list) and whole and all(looks_like_board(item, game) for item in whole[:3]):
        return list(enumerate(whole, 1))
    lines = [(number, [line]) for number, line in enumerate(text.split("\n"), 1) if line]
    plain = sum(looks_like_board(line, game) and not is_rule(line) for _, (line,) in lines[:_SAMPLE_ROWS])
    grids = list(_grids(text, game)) if game.rows > 1 else []
    if grids and len(grids) * game.rows >= plain:
        return grids
    for rows in (
        (lines, csv_rows(text)) if 2 * plain >= len(lines[:_SAMPLE_ROWS]) else (csv_rows(text), lines)
    ):
        if (found := find_boards(rows, game)) and not (rows is lines and _has_csv_heading(text, game)):
            return [(line, pick(fields, found[0])) for line, fields in found[2]]
    # Nothing fits, so let the reader say what is wrong with the likeliest line.
    likely = [(line, entry) for line, (entry,) in lines if _is_near_miss(entry.split(",")[0])]
    if likely and len(lines) != game.rows:
        return [(likely[0][0], likely[0][1].split(",")[0])]
    return [(1, text)] if text.strip() else []


def _has_csv_heading(text: str, game: Game) -> bool:
    found = find_boards(csv_rows(text), game)
    return found is not None and len(found[1]) > 1


def _grids(text: str, game: Game) -> Iterator[Entry]:
    """Boards drawn over several lines, with blank lines or captions between them."""
    lines = text.rstrip("\n").split("\n")
    if any(
        len(re.findall("[XO.]", line.upper())) >= game.cells > game.cols
        for line in lines[:5]
        if " " not in line
    ):
        return
    body = [
        line if not re.search(r"[^\W\d_xo]{3}", re.sub("none|null|array|dtype.*", "", line.lower())) else ""
        for line in lines
    ]
    for spaced in (body, [line for line in body if line.strip()]):
        blocks = list(re.finditer(r"(?:.*\S.*\n)+", "\n".join(spaced) + "\n"))
        if blocks and all(
            block[0].count("\n") > 1 and looks_like_board(block[0], game) for block in blocks[:1]
        ):
            yield from ((block.string.count("\n", 0, block.start()) + 1, block[0]) for block in blocks)
            return
    if len(lines) == game.rows and looks_like_board(text, game):
        yield 1, text

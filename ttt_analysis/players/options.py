"""What a user can tell us about an AI. Whatever is left out is worked out, or takes a stated default."""

from dataclasses import dataclass, fields

from ttt_analysis.support.errors import InputError, unknown

DEFAULT_TIMEOUT = 60.0
CODE_ENDINGS = (".py", ".js", ".mjs", ".cjs")
TABLE_ENDINGS = (".json", ".csv", ".tsv", ".npy", ".pkl", ".pickle")
SHAPES = (
    "flat", "nested", "padded", "dict1", "dict0", "dict-text", "dict-rowcol", "dict-rowcol1",
    "string", "numpy", "numpy-flat", "tuple", "nested-tuple",
)  # fmt: skip
ANSWERS = ("index0", "index1", "rowcol0", "rowcol1", "colrow0", "colrow1", "board", "in-place")
TIES = ("random", "first", "last")
MISSING = ("random", "first", "fault", "zero")
VALUE_VIEWS = ("mover", "next", "x", "o")


@dataclass(frozen=True)
class PlayerOptions:
    freeze: str | int | None = None
    timeout: float = DEFAULT_TIMEOUT
    board: str | None = None
    board_in: str | None = None
    empty: str | None = None
    marks: str | None = None
    plays_as: str | None = None
    args: str | None = None
    init: str | None = None
    set: str | None = None
    answer: str | None = None
    ties: str | None = None
    missing: str | None = None
    values: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= 86_400:
            raise InputError(
                f"A time limit of {self.timeout} s cannot be used. Give one above 0, up to 86400."
            )
        for kind, given, choices in (
            ("board shape", self.board, SHAPES),
            ("kind of answer", self.answer and self.answer.partition("@")[0], ANSWERS),
            ("way to settle ties", self.ties, TIES),
            ("way to treat missing positions", self.missing, MISSING),
            ("point of view", self.values, VALUE_VIEWS),
        ):
            if given is not None and given not in choices:
                raise unknown(kind, given, choices)

    @classmethod
    def from_keywords(cls, keywords: dict[str, object]) -> "PlayerOptions":
        names = [each.name for each in fields(cls)]
        for name in keywords:
            if name not in names:
                raise unknown("option", name, names)
        typed = {
            name: value if name == "timeout" or value is None else str(value)
            for name, value in keywords.items()
        }
        return cls(**typed)  # type: ignore[arg-type]

"""The evidence on what an AI's parameters and variables expect."""

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from ttt_analysis.game.rules import Game
from ttt_analysis.players.code.boards import board_variables, form_of
from ttt_analysis.players.code.convention import Constant, Role, parse_role
from ttt_analysis.players.code.facts import (
    Facts,
    Parameter,
    names_board,
    names_bot,
    names_mark,
    names_rival,
    words_in,
)
from ttt_analysis.players.code.marks import Pair
from ttt_analysis.players.options import PlayerOptions
from ttt_analysis.support.errors import InputError

_MOST_COMBINATIONS = 24
Settings = tuple[tuple[str, Role], ...]


class Wiring(NamedTuple):
    args: tuple[Role, ...]
    init: tuple[Role, ...]
    settings: Settings
    holder: str | None


def wirings(facts: Facts, game: Game, options: PlayerOptions, marks: Pair) -> Iterator[Wiring]:
    parameters, init = facts.parameters, facts.init or []
    variables = board_variables(facts, game)
    kept = [each for each in variables if not each.name.startswith("class.")]
    place = (options.board_in or "").removeprefix("global.")
    is_variable = bool(options.board_in) and options.board_in.startswith(("global.", "self."))  # type: ignore[union-attr]
    taker = None if is_variable else _board_parameter(facts, has_home=bool(kept) and not options.board_in)
    if is_variable:
        homes = [[place]]
    elif taker:
        # Its helpers may read a global board that is, in its own game, the very one it is passed.
        homes = [[each.name for each in kept if names_board(each.name) and form_of(each, game)][:1]]
    else:
        homes = [[each.name] for each in sorted(kept, key=lambda each: not names_board(each.name))] or [[]]
    holders: list[str | None] = [None]
    if place not in ("", "argument") and not is_variable:
        holders = [place]
    elif taker and not place:
        holders = _holders(facts, taker, [each.name for each in variables])
    choices = [_roles(each, parameters, taker, game, marks) for each in parameters]
    init_choices = [_roles(each, init, taker, game, marks) for each in init]
    every_args = (
        [_given(options.args)] if options.args is not None else islice(product(*choices), _MOST_COMBINATIONS)
    )
    every_init = (
        [_given(options.init)]
        if options.init is not None
        else islice(product(*init_choices), _MOST_COMBINATIONS)
    )
    for args, built, home, holder in product(every_args, every_init, homes, holders):
        settings = dict(_mark_settings(facts, marks, holder)) | dict.fromkeys([] if holder else home, "board")
        settings |= _given_settings(options.set)
        if "board" in (*args, *built, *settings.values()):
            yield Wiring(_trimmed(args), _trimmed(built), tuple(settings.items()), holder)


def outputs(facts: Facts) -> tuple[str, ...]:
    """Variables in which a function may leave its move."""
    return tuple(
        each.name
        for each in facts.variables
        if words_in(each.name) & {"choice", "move"}
        and words_in(each.name) <= {"choice", "move", "best", "ai", "next", "chosen", "computer", "bot"}
        and (each.changes or each.value is None)
        and each.name.count(".") <= each.name.startswith("self.")
    )


def is_guess(parameter: Parameter, role: Role) -> bool:
    """Whether neither its name nor the file's own game says what it takes."""
    if isinstance(role, Constant):
        return parameter.always != [role.value]
    return role in ("free", "ply", "first", "sign", "moves") or (
        role in ("mark", "opponent")
        and not any(test(parameter.name) for test in (names_mark, names_bot, names_rival))
    )


def _board_parameter(facts: Facts, has_home: bool) -> Parameter | None:
    everyone = [*facts.parameters, *(facts.init or ())]
    named = [each for each in everyone if names_board(each.name)]
    unknown = [
        each
        for each in facts.parameters
        if not each.optional and not _by_name(each, everyone) and not each.constants
    ]
    return next(iter(named or ([] if has_home and len(facts.parameters) != len(unknown) else unknown)), None)


def _holders(facts: Facts, taker: Parameter, boards: list[str]) -> list[str | None]:
    classes = [name.removeprefix("class.") for name in boards if name.startswith("class.")]
    attributes = facts.board_attributes.get(taker.name, [])
    bare = [f"object.{name}" for name in dict.fromkeys(attributes) if names_board(name)]
    return [*(classes or bare or [None])] if attributes else [None, *classes]


def _by_name(parameter: Parameter, siblings: list[Parameter]) -> list[Role]:
    name, words = parameter.name, words_in(parameter.name)
    if any(word.startswith(("maxi", "ismax")) for word in words) or words in (
        {"is", "max"},
        {"max"},
        {"max", "turn"},
    ):
        return [Constant(True), Constant(False), "first"]
    if "is" in words or (words & {"turn"} and words & {"ai", "bot", "computer"}):
        return [Constant(True), Constant(False), "first"]
    if names_bot(name):
        return ["mark"]
    if names_rival(name) or (
        names_mark(name) and "turn" not in words and any(names_bot(each.name) for each in siblings)
    ):
        return ["opponent"]
    if names_mark(name):
        return ["mark"]
    if words & {"depth", "ply", "plies", "level", "lookahead"} or words == {"d"}:
        return ["free", Constant(0)]
    if words & {"alpha", "beta"}:
        return ["-inf" if "alpha" in words else "inf"]
    return ["moves"] if words & {"moves", "available", "actions", "legal"} else []


def _roles(
    parameter: Parameter, siblings: list[Parameter], taker: Parameter | None, game: Game, marks: Pair
) -> list[Role]:
    if parameter is taker:
        return ["board"]
    by_name = _by_name(parameter, siblings)
    passes_mark = any(type(value) in (str, int) and value in marks for value in parameter.constants)
    if by_name in (["mark"], ["opponent"]):
        if any(isinstance(value, bool) for value in (*parameter.constants, parameter.default)):
            return [*map(Constant, parameter.always)] or [Constant(True), Constant(False), "first"]
        return (
            ["default"]
            if parameter.optional and parameter.default is None and not parameter.passed
            else by_name
        )
    if parameter.constants and not (passes_mark and not by_name and isinstance(marks[0], str)):
        return [*map(Constant, parameter.constants), *(by_name if "?" in parameter.passed else ())]
    if parameter.optional and not passes_mark:
        return ["default"]
    return by_name or ["mark", "free", Constant(0), Constant(True), "opponent"]


def _mark_settings(facts: Facts, marks: Pair, holder: str | None) -> Iterator[tuple[str, Role]]:
    """Variables that say whose turn it is, and marks that a prompt would have set."""
    has_bot = any(names_bot(each.name) for each in facts.variables)
    for each in facts.variables:
        name = each.name
        if name.startswith("class."):
            kind, _, attribute = name.removeprefix("class.").partition(".")
            if not holder or holder.partition(".")[0] != kind:
                continue
            name = f"arg.{attribute}"
        unset = each.value in (None, "") and not (facts.init and name.startswith("self."))
        is_mark = type(each.value) in (str, int) and each.value in marks
        if not each.read:
            continue
        if unset and names_bot(name):
            yield name, "mark"
        elif unset and (
            names_rival(name) or (has_bot and words_in(name) - {"letter", "mark", "symbol"} == {"player"})
        ):
            yield name, "opponent"
        elif (
            names_mark(name)
            and each.changes
            and (is_mark or unset)
            and not (has_bot and words_in(name) == {"player"})
        ):
            yield name, "mark"


def _given(text: str) -> tuple[Role, ...]:
    return tuple(parse_role(part) for part in text.split(",")) if text else ()


def _given_settings(text: str | None) -> dict[str, Role]:
    pairs = [part.partition("=") for part in text.split(",")] if text else []
    if not all(name.strip() and sign for name, sign, _ in pairs):
        raise InputError(f"--set takes NAME=VALUE, as in --set bot=mark,level=3, not {text!r}.")
    return {name.strip(): parse_role(value) for name, _, value in pairs}


def _trimmed(roles: tuple[Role, ...]) -> tuple[Role, ...]:
    return _trimmed(roles[:-1]) if roles and roles[-1] == "default" else roles

"""What a Python AI's source and values say about how it is called. `code/facts.py` defines each field."""

import ast
import builtins
import dis
import inspect
import re
from collections.abc import Callable, Iterator
from types import FunctionType, ModuleType
from typing import Any

from ttt_analysis.players.code.python import syntax
from ttt_analysis.players.code.python.influence import Influence, closure_of
from ttt_analysis.players.code.python.subject import Json, Subject, parameters_of
from ttt_analysis.players.code.python.surroundings import Stub
from ttt_analysis.players.code.python.values import plain

Attempt = Callable[[Callable[[], object]], object]
"""Runs the user's code briefly, and gives None if it fails."""

_MAKES_A_BOARD = re.compile(r"(initial|init|new|create|empty|make|blank|start)\w*?_?(board|state|grid)", re.I)
_SCALARS = (str, int, float, type(None))
_UNKNOWN = "?"
_KEYS_SAMPLED = 50
_ORDINARY = {
    *dir(list), *dir(dict), *dir(str), "shape", "flatten", "reshape", "T", "ravel", "tolist", "sum", "size",
    "flat", "diagonal", "any", "all", "astype", "tobytes", "trace", "ndim", "nonzero",
}  # fmt: skip


def list_functions(namespace: Json) -> list[Json]:
    """The functions and methods that the file itself defines."""
    found = []
    for name, value in list(namespace.items()):
        members = vars(value).items() if isinstance(value, type) else [("", value)]
        for member_name, member in members:
            function = unwrapped(member)
            if function and function.__globals__ is namespace and not member_name.startswith("__"):
                definition = syntax.definition_of(function.__code__) or ast.Pass()
                parameters = _parameters(function)[
                    bool(member_name) and not isinstance(member, staticmethod) :
                ]
                found.append(
                    {
                        "name": f"{name}.{member_name}" if member_name else name,
                        "parameters": parameters,
                        "calls": sorted(syntax.called_names(definition)),
                    }
                )
    return found


def gather_facts(subject: Subject, influence: Influence, attempt: Attempt) -> Json:
    namespace, function = subject.namespace, unwrapped(subject.function)
    tree = function and syntax.file_tree(function.__code__)
    parameters = _parameters(subject.function)[subject.owner is not None :]
    values = dict(_values(subject, influence, attempt))
    reassigned = set(_reassigned(tree)) if tree else influence.assigned
    constants = {
        name: value for name, value in values.items() if isinstance(value, _SCALARS) and "." not in name
    }
    settled = {name: value for name, value in constants.items() if name not in reassigned}
    read = [value for name, value in values.items() if name.rpartition(".")[2] in influence.names]
    if function:
        read += closure_of(function).values()
    inside = {
        id(node) for definition in influence.functions.values() if definition for node in ast.walk(definition)
    }
    counted = {
        syntax.name_of(node.target)
        for node in (ast.walk(tree) if tree else ())
        if isinstance(node, ast.AugAssign)
        and syntax.constant_of(node.value) == (1,)
        and id(node) not in inside
    }
    name = subject.method or getattr(subject.function, "__name__", "")
    return {
        "parameters": _with_passed(parameters, tree, name, inside, settled),
        "init": subject.owner
        and _with_passed(_parameters(subject.owner), tree, subject.owner.__name__, set(), settled),
        "literals": _short([*influence.literals, *_leaves(read)], (str, type(None))),
        "numbers": _short(influence.cell_literals, (int,)),
        "file_literals": _short(
            [n.value for n in ast.walk(tree) if isinstance(n, ast.Constant)] if tree else [], (str,)
        ),
        "keys": _keys(read),
        "tried": _tried(influence, function, settled),
        "variables": [
            {
                "name": name,
                "value": plain(value, 3),
                "read": name.rpartition(".")[2] in influence.names,
                "changes": name.rpartition(".")[2] in reassigned,
                "written": name.rpartition(".")[2] in influence.assigned,
                "counted": name.rpartition(".")[2] in counted,
                "array": hasattr(type(value), "tolist"),
            }
            for name, value in values.items()
        ],
        "samples": [
            {"name": name, "value": plain(made := attempt(value), 3), "array": hasattr(type(made), "tolist")}
            for name, value in list(namespace.items())
            if isinstance(value, FunctionType) and _MAKES_A_BOARD.fullmatch(name) and not _parameters(value)
        ],
        "board_attributes": _attributes_used(influence, function, parameters),
        "uses_numpy": any(
            isinstance(value, ModuleType) and value.__name__ == "numpy" for value in namespace.values()
        ),
        "language": "python",
    }


def shared_names(influence: Influence) -> set[str]:
    """The influential names that are not just local variables."""
    codes = [function.__code__ for function in influence.functions]
    attributes = {
        node.attr
        for definition in influence.functions.values()
        for node in ast.walk(definition or ast.Pass())
        if isinstance(node, ast.Attribute)
    }
    classes = {each.__name__ for each in influence.namespaces if isinstance(each, type)}
    return influence.names & ({name for code in codes for name in _global_names(code)} | attributes) | classes


def unwrapped(value: Any) -> FunctionType | None:
    if isinstance(value, Stub | ModuleType) or not (callable(value) or isinstance(value, classmethod)):
        return None
    value = getattr(value, "func", value)
    function = inspect.unwrap(getattr(value, "__func__", value))
    if not isinstance(function, FunctionType | type):
        function = vars(type(function)).get("__call__")
    return function if isinstance(function, FunctionType) else None


def _parameters(function: Callable[..., Any]) -> list[Json]:
    parameters = parameters_of(function)
    named = [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    if parameters and not named and not isinstance(function, type):
        return [{"name": "board", "optional": False, "default": None}]
    return [
        {
            "name": each.name,
            "optional": each.default is not each.empty,
            "default": plain(each.default, 0) if isinstance(each.default, _SCALARS) else None,
        }
        for each in named
    ]


def _with_passed(
    parameters: list[Json], tree: ast.Module | None, name: str, inside: set[int], constants: Json
) -> list[Json]:
    """Add what the file's own game passes for each parameter."""
    calls = [
        node
        for node in (ast.walk(tree) if tree else ())
        if isinstance(node, ast.Call) and syntax.name_of(node) == name and id(node) not in inside
    ]
    for index, parameter in enumerate(parameters):
        given = [
            call.args[index]
            if index < len(call.args)
            else next((each.value for each in call.keywords if each.arg == parameter["name"]), None)
            for call in calls
        ]
        parameter["passed"] = [
            value for node in given if node is not None and tree for value in _possible(node, tree, constants)
        ]
    return parameters


def _possible(node: ast.expr, tree: ast.Module, constants: Json) -> list[object]:
    """For a variable, whatever is assigned to its name anywhere, in the order of the file."""
    if _argument(node, constants) != _UNKNOWN or not isinstance(node, ast.Name | ast.Attribute):
        return [_argument(node, constants)]
    assignments = [
        each
        for each in ast.walk(tree)
        if isinstance(each, ast.Assign)
        and any(
            isinstance(to, type(node)) and syntax.name_of(to) == syntax.name_of(node) for to in each.targets
        )
    ]
    values = [_argument(each.value, constants) for each in sorted(assignments, key=lambda each: each.lineno)]
    return [*(value for value in values if value not in ([None], [""])), _UNKNOWN]


def _tried(influence: Influence, function: FunctionType | None, constants: Json) -> list[object]:
    definition = influence.functions.get(function) if function else None
    searches = {
        each.__name__
        for each, body in influence.functions.items()
        if body and each is not function and each.__name__ in syntax.called_names(body)
    }
    if definition is None or not searches & syntax.called_names(definition):
        return []
    writes = [
        _argument(node.value, constants)
        for node in ast.walk(definition)
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript)
    ]
    return [value[0] for value in writes if isinstance(value, list)] if _UNKNOWN not in writes else []


def _argument(node: ast.expr, constants: Json) -> object:
    if isinstance(node, ast.Name) and node.id in constants:
        return [plain(constants[node.id])]
    found = syntax.constant_of(node)
    return [plain(found[0])] if found else _UNKNOWN


def _values(subject: Subject, influence: Influence, attempt: Attempt) -> Iterator[tuple[str, object]]:
    """Globals, attributes of the AI's own object, and those of classes that could hold a board."""
    namespace = subject.namespace
    holders = holder_classes(subject, influence)
    for name, value in list(namespace.items()):
        if any(value is holder for holder in holders):
            yield from _members(f"class.{name}", attempt(value))
        elif not name.startswith("__") and not callable(value) and not isinstance(value, ModuleType):
            yield name, value
            if name in influence.names:
                yield from _members(name, value, 1)
    for function in influence.functions:
        local = (name for name in _global_names(function.__code__) if function.__globals__ is namespace)
        yield from ((name, None) for name in local if name not in namespace and name not in vars(builtins))
    if subject.owner:
        owner, required = subject.owner, sum(not each["optional"] for each in _parameters(subject.owner))
        made = attempt(lambda: owner(*[None] * required)) or attempt(lambda: owner(*[Stub()] * required))
        yield from _members("self", made)
    elif subject.bound is not None:
        yield from _members("self", subject.bound)


def holder_classes(subject: Subject, influence: Influence) -> list[type]:
    """The user's classes that can be built with no arguments, and have an attribute that the AI uses."""
    if len(_parameters(subject.function)) <= (subject.owner is not None):
        return []
    used, found = _attribute_names(influence) - _ORDINARY, []
    for kind in list(subject.namespace.values()):
        if isinstance(kind, type) and kind is not subject.owner:
            codes = [each.__code__ for each in vars(kind).values() if isinstance(each, FunctionType)]
            attributes = {
                *vars(kind),
                *(name for code in codes if code.co_name == "__init__" for name in code.co_names),
            }
            is_users = any(syntax.is_users(code.co_filename) for code in codes)
            if is_users and used & attributes and all(each["optional"] for each in _parameters(kind)):
                found.append(kind)
    return found


def _attribute_names(influence: Influence) -> set[str]:
    """Those that are looked up on anything but `self`."""
    nodes = (
        node for definition in influence.functions.values() for node in ast.walk(definition or ast.Pass())
    )
    return {
        node.attr
        for node in nodes
        if isinstance(node, ast.Attribute) and syntax.name_of(node.value) != "self"
    }


def _members(prefix: str, owner: object, depth: int = 2) -> Iterator[tuple[str, object]]:
    if isinstance(owner, type | ModuleType) or type(owner) is Stub or not depth:
        return
    shared = {
        name: value for name, value in vars(type(owner)).items() if isinstance(value, (*_SCALARS, list))
    }
    for name, value in {**shared, **getattr(owner, "__dict__", {})}.items():
        if not name.startswith("__") and not callable(value):
            yield f"{prefix}.{name}", value
            yield from _members(f"{prefix}.{name}", value, depth - 1)


def _global_names(code: Any) -> Iterator[str]:
    yield from (
        step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_GLOBAL", "STORE_GLOBAL")
    )
    for constant in code.co_consts:
        if inspect.iscode(constant):
            yield from _global_names(constant)


def _reassigned(tree: ast.Module) -> Iterator[str]:
    """Globals and attributes that are set more than once, or inside a function."""
    seen: set[str] = set()
    for statement in tree.body:
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            for node in ast.walk(statement):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    yield from {node.id} & seen
                    seen.add(node.id)
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef):
            declared = {
                name for node in ast.walk(function) if isinstance(node, ast.Global) for name in node.names
            }
            yield from declared & syntax.stored_names(function)
            for node in ast.walk(function) if function.name != "__init__" else ():
                if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                    yield node.attr


def _attributes_used(influence: Influence, function: FunctionType | None, parameters: list[Json]) -> Json:
    """For each parameter, the attributes that no list, dict, string or array has."""
    definition = influence.functions.get(function) if function else None
    used: Json = {each["name"]: [] for each in parameters}
    for node in ast.walk(definition) if definition else ():
        if (
            isinstance(node, ast.Attribute)
            and isinstance(node.value, ast.Name)
            and node.attr not in _ORDINARY
        ):
            used.get(node.value.id, []).append(node.attr)
    return used


def _keys(values: list[object]) -> list[list[object]]:
    def cells(key: Any) -> list[object]:
        if isinstance(key, tuple):
            parts = key[:1] if len(key) == 2 else key  # A board, then a move or a mark.
            return [cell for part in parts for cell in cells(part)]
        return list(key) if isinstance(key, str) else [plain(key, 0)]

    tables = [list(value) for value in values if isinstance(value, dict) and len(value) > _KEYS_SAMPLED]
    return [cells(key)[:_KEYS_SAMPLED] for keys in tables for key in keys[:: len(keys) // _KEYS_SAMPLED]]


def _leaves(values: Any, depth: int = 3) -> Iterator[object]:
    for value in values:
        if isinstance(value, list | tuple | set | frozenset | dict):
            if depth and len(value) <= 26:
                yield from _leaves([*value, *value.values()] if isinstance(value, dict) else value, depth - 1)
        elif value is not None:
            yield value


def _short(values: list[Any], kinds: tuple[type, ...]) -> list[Any]:
    return list(dict.fromkeys(value for value in values if type(value) in kinds and len(str(value)) <= 9))

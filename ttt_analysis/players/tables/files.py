"""Opening a stored table as plain data. Nothing in the file is ever run."""

import io
import json
import pickle
import warnings
from pathlib import Path
from typing import Any

from ttt_analysis.game.board_file import find_boards, pick
from ttt_analysis.game.rules import Game
from ttt_analysis.support.errors import UnreadableError
from ttt_analysis.support.reading import csv_rows, decode, read_bytes, read_text

_NUMPY_DATA = {"dtype", "ndarray", "scalar", "_reconstruct", "_frombuffer"}
_PLAIN = {
    "set": set,
    "frozenset": frozenset,
    "dict": dict,
    "list": list,
    "tuple": tuple,
    "float": float,
    "int": int,
}


class _Mapping(dict[Any, Any]):
    """Stands for a defaultdict, without its factory."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*[each for each in args if isinstance(each, dict | list)])


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module in ("builtins", "__builtin__") and name in _PLAIN:
            return _PLAIN[name]
        if module == "collections" and name in ("defaultdict", "OrderedDict", "Counter"):
            return _Mapping
        if (module, name) == ("_codecs", "encode"):
            return lambda text, _: text.encode("latin-1")
        homes = (
            "numpy",
            *(f"numpy.{core}.{part}" for core in ("core", "_core") for part in ("multiarray", "numeric")),
        )
        if module in homes and name in _NUMPY_DATA:
            with warnings.catch_warnings(action="ignore"):
                # The array class is only ever named as an argument, and called it could read any memory.
                return _ARRAY if name == "ndarray" else _numpy_builder(super().find_class(module, name))
        raise UnreadableError(
            f"it needs {module}.{name}, which is code, and loading a table never runs code. "
            "Save a plain dict instead, or audit a .py file that loads it"
        )


_ARRAY = object()


def _numpy_builder(build: Any) -> Any:
    import numpy as np

    def checked(*args: Any) -> Any:
        made = build(*[np.ndarray if each is _ARRAY else each for each in args])
        if isinstance(made, np.dtype) and made.hasobject:
            raise UnreadableError("it holds an array of objects. Save a plain dict instead")
        return made

    return checked


def load_table(path: Path, game: Game) -> Any:
    """A dict, a list or an array. A CSV file becomes a list of records, each with a `board`."""
    ending = path.suffix.lower()
    if ending in (".csv", ".tsv"):
        return _records(path, game)
    data = read_bytes(path)
    text = decode(data, str(path)) if ending == ".json" else ""
    try:
        if ending == ".json":
            return json.loads(text)
        if ending == ".npy":
            if not data.startswith(b"\x93NUMPY"):
                raise UnreadableError("it is not a NumPy file")
            import numpy as np

            return np.load(io.BytesIO(data), allow_pickle=False)
        return _DataUnpickler(io.BytesIO(data), encoding="latin-1").load()
    except Exception as error:  # A damaged pickle can raise nearly anything.
        cause = (
            "it holds Python objects. Save a plain array, or a dict as .pkl"
            if "pickle" in str(error) and ending == ".npy"
            else error
        )
        raise UnreadableError(f"Cannot read the table {path}: {cause}.") from None


def _records(path: Path, game: Game) -> list[dict[str, Any]]:
    found = find_boards(csv_rows(read_text(path)), game)
    if found is None:
        raise UnreadableError(f"{path} has no column of {game.size} boards. Give columns such as board,move.")
    span, heading, rows = found
    width = max(len(fields) for _, fields in rows)
    used = [
        column
        for column in range(width)
        if column not in span and any(column < len(fields) and fields[column].strip() for _, fields in rows)
    ]
    names = {
        column: heading[column].strip() if column < len(heading) else f"column {column + 1}"
        for column in used
    }
    return [
        {"board": pick(fields, span), "line": line}
        | {name: fields[column].strip() if column < len(fields) else "" for column, name in names.items()}
        for line, fields in rows
    ]

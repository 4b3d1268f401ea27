"""Writing files so that a failure loses nothing."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ttt_analysis.support.errors import InputError
from ttt_analysis.support.words import listed

PARTIAL_SUFFIX = ".partial"


def partial_name(path: Path) -> Path:
    return path.with_name(f".{path.name[:80]}.{os.urandom(6).hex()}{PARTIAL_SUFFIX}")


def check_output(path: Path, endings: Collection[str], inputs: Collection[str] = ()) -> None:
    """Refuse, before any work is done, a file that could not be written."""
    if path.suffix.lower() not in endings:
        raise InputError(f"Cannot tell the format of {path}. End its name with {listed(endings, 'or')}.")
    if any(os.path.realpath(name) == os.path.realpath(path) for name in inputs):
        raise InputError(f"{path} is also an input. Choose another name for the output.")
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise InputError(f"{path} is read-only. Choose another name.")
    check_folder(path.parent)


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot be written to or made."""
    existing = next(parent for parent in (folder, *folder.absolute().parents) if os.path.lexists(parent))
    trial = partial_name(existing / "trial")
    try:
        trial.touch()
        trial.unlink()
    except OSError as error:
        cause = error.strerror if existing.is_dir() else f"{existing} is not a folder"
        raise InputError(f"Cannot write in {folder}: {cause}. Choose another place.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary name, and rename it to `path` only if the block succeeds."""
    target = Path(os.path.realpath(path))
    partial = partial_name(target)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield partial
        partial.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if os.path.exists(partial):
            partial.unlink()


def write_file(path: Path, content: bytes | str) -> None:
    write_files({path: content.encode() if isinstance(content, str) else content})


def write_files(contents: Mapping[Path, bytes]) -> None:
    """None is renamed until all are written."""
    with ExitStack() as renames:
        for path, content in contents.items():
            renames.enter_context(replacing(path)).write_bytes(content)

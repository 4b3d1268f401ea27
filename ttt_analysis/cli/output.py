"""The two streams."""

import errno
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console

from ttt_analysis.views.terminal import parts
from ttt_analysis.views.terminal.progress_bar import ProgressBar

_READABLE_WIDTH = 100


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # Rich would exit with 1, which here means that a check failed.
        raise BrokenPipeError


def stdout() -> Console:
    console = _Console(highlight=False, markup=False, emoji=False)
    console.width = min(console.width, _READABLE_WIDTH)
    return console


def stderr() -> Console:
    return _Console(stderr=True, highlight=False, markup=False, emoji=False)


def progress() -> ProgressBar:
    return ProgressBar(stderr())


def note(text: str) -> None:
    stderr().print(parts.plain(text), soft_wrap=True)


def say(text: str) -> None:
    stdout().print(parts.plain(text), soft_wrap=True)


def print_json(document: object) -> None:
    with verdict_survives_closed_pipe():
        sys.stdout.write(json.dumps(document) + "\n")


@contextmanager
def verdict_survives_closed_pipe() -> Iterator[None]:
    """A reader such as `head` may stop early. That ends the output, and leaves the exit status alone."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if not isinstance(error, BrokenPipeError) and (sys.platform, error.errno) != ("win32", errno.EINVAL):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

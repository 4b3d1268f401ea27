"""Progress on stderr, shown only once the work has taken a while."""

import threading
import time
from typing import TYPE_CHECKING, Self

from rich.console import Console

from ttt_analysis.support.progress import Progress
from ttt_analysis.views.terminal import parts

if TYPE_CHECKING:
    import rich.progress

_PATIENCE_SECONDS = 0.7
_LOG_EVERY_SECONDS = 30


class ProgressBar(Progress):
    """A bar on a terminal; elsewhere a line now and then."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._task, self._done, self._began = "", 0, time.monotonic()
        self._total: int | None = None
        self._finished = threading.Event()
        self._lock = threading.Lock()
        self._watcher = threading.Thread(target=self._draw if console.is_terminal else self._log, daemon=True)

    def __enter__(self) -> Self:
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        self._watcher.join()

    def begin(self, task: str, total: int | None = None) -> None:
        self._task, self._total, self._done, self._began = task, total, 0, time.monotonic()

    def advance(self, steps: int = 1) -> None:
        with self._lock:
            self._done += steps

    def note(self, text: str) -> None:
        self._console.print(parts.plain(text), soft_wrap=not self._console.is_terminal)

    def _time_left(self) -> str:
        if not (self._done and self._total):
            return ""
        seconds = (time.monotonic() - self._began) * max(0, self._total - self._done) / self._done
        return f"{self._done / self._total:.0%}, {int(seconds // 60)}:{int(seconds % 60):02} left"

    def _log(self) -> None:
        while not self._finished.wait(_LOG_EVERY_SECONDS):
            if self._task:
                self.note(f"{self._task}: {self._time_left() or 'working'}")

    def _draw(self) -> None:
        if self._finished.wait(_PATIENCE_SECONDS):
            return
        with self._bar() as bar:
            task = bar.add_task("", total=None, left="")
            while not self._finished.wait(0.1):
                bar.reset(task, total=self._total, completed=self._done, description=self._task or "Working")
                bar.update(task, left=self._time_left(), refresh=True)

    def _bar(self) -> "rich.progress.Progress":
        from rich import progress

        return progress.Progress(
            progress.SpinnerColumn("line"),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(bar_width=24),
            progress.TextColumn("{task.fields[left]}"),
            console=self._console,
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )

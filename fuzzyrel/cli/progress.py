"""A progress bar for long work on a terminal."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO

from fuzzyrel.kernels.runtime.threads import progress

DELAY_SECONDS, REFRESH_SECONDS = 1.0, 0.1


class _Bar(threading.Thread):
    """A thread that shows the share done of the running step, and pulses while that is unknown."""

    def __init__(self, title: str, terminal: TextIO) -> None:
        super().__init__(daemon=True)
        self.terminal = terminal
        self.title, self.share, self.finished = title, 0.0, threading.Event()

    def update(self, share: float) -> None:
        self.share = share

    def run(self) -> None:
        if self.finished.wait(DELAY_SECONDS):
            return
        # Rich stays unloaded in a short run.
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TimeElapsedColumn

        columns = self.title, BarColumn(), TimeElapsedColumn()
        console = Console(file=self.terminal)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            bar.add_task(self.title, total=None)
            (task,) = bar.tasks
            while not self.finished.wait(REFRESH_SECONDS):
                task.completed, task.total = self.share, 1 if 0 < self.share < 1 else None


@contextmanager
def progress_bar(title: str) -> Iterator[None]:
    """Show a bar on standard error if that is a terminal and the block takes long."""
    if not sys.stderr.isatty():
        yield
        return
    with ExitStack() as stack:
        terminal: TextIO = sys.stderr
        if sys.__stderr__ and terminal is sys.__stderr__:
            # The bar gets its own descriptor, as standard error is silenced while a file is read.
            copy = os.dup(terminal.fileno())
            terminal = stack.enter_context(open(copy, "w", encoding=terminal.encoding))
        bar = _Bar(title, terminal)
        stack.callback(progress.reset, progress.set(bar.update))
        bar.start()
        stack.callback(bar.join)
        stack.callback(bar.finished.set)
        yield

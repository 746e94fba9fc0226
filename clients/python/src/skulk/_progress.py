# SPDX-License-Identifier: Apache-2.0
"""Shows how far a job has come."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import TextIO

# Takes the job's state, or "waiting" while the server is away, and its progress from 0 to 1.
OnProgress = Callable[[str, float], object]

_WIDTH = 30


class _Bar:
    """It uses no escape codes, which notebooks and old consoles lack."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._start = time.monotonic()
        self._line = ""

    def show(self, state: str, share: float) -> None:
        bar = ("#" * int(share * _WIDTH)).ljust(_WIDTH, ".")
        line = f"{state:<9} [{bar}] {share:4.0%}  {time.monotonic() - self._start:.0f} s"
        if line != self._line:
            print("\r" + line, end="", file=self._stream, flush=True)
            self._line = line

    def end(self) -> None:
        if self._line:
            print(file=self._stream, flush=True)


@contextlib.contextmanager
def showing(progress: OnProgress | bool) -> Iterator[OnProgress]:
    in_notebook = "ipykernel" in sys.modules
    if callable(progress):
        yield progress
    elif progress and (in_notebook or (sys.stderr and sys.stderr.isatty())):
        # A notebook shows standard error in red.
        bar = _Bar(sys.stdout if in_notebook else sys.stderr)
        try:
            yield bar.show
        finally:
            bar.end()
    else:
        yield lambda state, share: None

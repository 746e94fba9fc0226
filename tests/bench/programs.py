"""Running the project's programs."""

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

PROGRAMS = Path(__file__).resolve().parents[2] / "build" / "bin"
# Each command must start from an empty store of its own.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in ("SKULK_SERVER", "SKULK_STORE")}


def run(*command: object) -> "subprocess.CompletedProcess[str]":
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, env=ENVIRONMENT, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words[:20])} failed:\n{done.stderr}")
    return done


def skulk(*arguments: object) -> Any:
    return json.loads(run(PROGRAMS / "skulk", *arguments, "--json").stdout)


@contextlib.contextmanager
def started(*command: object) -> "Iterator[subprocess.Popen[str]]":
    pipe = subprocess.PIPE
    words = [str(word) for word in command]
    with subprocess.Popen(
        words, stdin=pipe, stdout=pipe, stderr=pipe, text=True, env=ENVIRONMENT
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def first_line(stream: IO[str] | None) -> str:
    line = stream.readline() if stream else ""
    if not line:
        sys.exit("a program ended before it printed its result")
    return line


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"

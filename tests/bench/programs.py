"""Running the project's programs."""

import os
import subprocess
import sys
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parents[2] / "build" / "bin"


def run(*command: object) -> "subprocess.CompletedProcess[str]":
    # Each command must start from an empty store of its own.
    environment = {k: v for k, v in os.environ.items() if k not in ("SKULK_SERVER", "SKULK_STORE")}
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, env=environment, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words[:20])} failed:\n{done.stderr}")
    return done

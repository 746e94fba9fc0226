"""The programs through which each client library is driven.

A driver reads a JSON object a line, and answers each with one line that begins with "{". Messages
are in protobuf's JSON. It plays one match after another, and exits with 0 at the end of its input.

    {"open": {"address", "definition" or "levelId", and any of "token", "rootCertificate" (a path,
              which turns TLS on), "keptTicks", "silenceSeconds" and "matchId"}}  -> {}
    {"warm": WarmLevelRequest}, {"save": PATH}, {"close": null}  -> {}
    {"send": TickRequest} -> {"tick": NUMBER}
    {"latest": TIME} -> {"answer": TickResponse or null, "expired": bool, "connected": bool,
                         "error": {"code": "NOT_FOUND", "message": "..."} or null}
    {"position": {"id": NPC, "time": TIME}} -> {"position": Point or null}
    {"warmed": null} -> {"outcome": {"answer", "error"}, or null while the last warming goes on}
"""

import json
import queue
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import skulk
from harness import ENVIRONMENT, PROGRAMS, ROOT

# With the package that conftest.py put together.
PYTHON = ["env", f"PYTHONPATH={Path(skulk.__file__).parents[1]}", sys.executable]
CSHARP = ROOT / "clients/csharp"
THROUGH_THE_GATEWAY = ("csharp", "godot")
# As a match's silence, in seconds.
NEVER = 3600


def only(*drivers):
    """Marks a test that is not for every library."""
    return pytest.mark.parametrize("driver", drivers)


def compile_csharp(program, *arguments):
    command = ["mcs", "-warn:4", "-warnaserror", f"-out:{program}", *arguments]
    subprocess.run(command, check=True)
    return ["mono", program]


def csharp_driver(folder):
    parts = ("clients/csharp/Runtime", "tests/clients/csharp")
    sources = [file for part in parts for file in (ROOT / part).rglob("*.cs")]
    return compile_csharp(folder / "Driver.exe", *sources)


# Each gives its command, and takes a folder in which to build whatever it needs.
DRIVERS = {
    "cpp": lambda _: [PROGRAMS / "cpp_client_driver"],
    "csharp": csharp_driver,
    "godot": lambda _: [sys.executable, ROOT / "tests/clients/godot/driver.py"],
    "python": lambda _: [*PYTHON, ROOT / "tests/clients/python/driver.py"],
}


class DriverProcess:
    # Only a driver that blocks takes so long.
    PATIENCE_SECONDS = 60

    def __init__(self, command):
        environment = {k: v for k, v in ENVIRONMENT.items() if not k.lower().endswith("_proxy")}
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
        )
        self.lines = queue.SimpleQueue()
        threading.Thread(target=self.read, daemon=True).start()

    def read(self):
        with self.process.stdout as output:
            for line in output:
                if line.startswith("{"):
                    self.lines.put(line)
        self.lines.put(None)

    def ask(self, **command):
        print(json.dumps(command), file=self.process.stdin, flush=True)
        line = self.lines.get(timeout=self.PATIENCE_SECONDS)
        assert line, f"the driver exited with {self.process.wait()}"
        return json.loads(line)

    def exit(self):
        try:
            self.process.stdin.close()
            assert self.process.wait(self.PATIENCE_SECONDS) == 0
        finally:
            self.process.kill()

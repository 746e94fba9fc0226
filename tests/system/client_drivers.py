"""The programs through which test_clients.py drives each client library.

A driver reads a JSON object a line, and answers each with one line that begins with "{". Messages
are in protobuf's JSON. At the end of its input it closes the match and exits with 0.

    {"open": {"address", "definition" or "levelId", and any of "token", "rootCertificate" (a path,
              which turns TLS on), "keptTicks" and "silenceSeconds"}}  -> {}
    {"send": TickRequest}, {"warm": WarmLevelRequest}, {"save": PATH}  -> {}
    {"poll": TIME} -> {"answer": TickResponse or null, "expired": bool, "connected": bool,
                       "error": {"code": "NOT_FOUND", "message": "..."} or null}
    {"where": {"id": NPC, "time": TIME}} -> {"position": Point or null}
"""

import json
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import skulk
from harness import ENVIRONMENT, PROGRAMS, ROOT

# With the package that conftest.py put together.
PYTHON = ["env", f"PYTHONPATH={Path(skulk.__file__).parents[1]}", sys.executable]


@dataclass(frozen=True)
class Driver:
    # Called once, with a folder in which to build whatever it needs.
    command: Callable[[Path], list]
    # Whether it takes the gateway's port, rather than gRPC's.
    http: bool = False


def compile_csharp(program, *arguments):
    command = ["mcs", "-warn:4", "-warnaserror", f"-out:{program}", *arguments]
    subprocess.run(command, check=True)
    return ["mono", program]


def csharp_driver(folder):
    parts = ("clients/csharp/Runtime", "tests/clients/csharp")
    sources = [file for part in parts for file in (ROOT / part).rglob("*.cs")]
    return compile_csharp(folder / "Driver.exe", *sources)


DRIVERS = {
    "cpp": Driver(lambda _: [PROGRAMS / "cpp_client_driver"]),
    "python": Driver(lambda _: [*PYTHON, ROOT / "tests/clients/python/driver.py"]),
    "csharp": Driver(csharp_driver, http=True),
    "godot": Driver(lambda _: [sys.executable, ROOT / "tests/clients/godot/driver.py"], http=True),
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

    def close(self):
        try:
            self.process.stdin.close()
            assert self.process.wait(self.PATIENCE_SECONDS) == 0
        finally:
            self.process.kill()

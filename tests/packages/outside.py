"""Runs commands as on another machine: in a mount namespace from which the checkout is gone."""

import contextlib
import json
import os
import shlex
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DIST = ROOT / "build" / "dist"
PACKAGES = ["skulk", "libskulk-dev"]


def deb(package):
    (path,) = DIST.glob(f"{package}_*.deb")
    return path


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Machine:
    """With `unpacked`, those files lie over /usr and /etc, as if dpkg had installed them."""

    def __init__(self, home, unpacked=None):
        self.home = home
        self.mounts = [
            ["mount", "-t", "overlay", "-o", f"lowerdir={unpacked}{path}:{path}", "overlay", path]
            for path in (["/usr", "/etc"] if unpacked else [])
        ]
        self.mounts.append(["mount", "-t", "tmpfs", "tmpfs", str(ROOT)])
        self.environment = {
            **{k: v for k, v in os.environ.items() if k.startswith(("LANG", "LC_"))},
            "CCACHE_DIR": run("ccache", "--get-config", "cache_dir").strip(),
            "HOME": str(home),
            "PATH": "/usr/bin:/bin",
        }

    def start(self, *command, **options):
        script = " && ".join([*map(shlex.join, self.mounts), 'exec "$@"'])
        user = ["--map-root-user"] if os.geteuid() else []
        words = ["unshare", *user, "--mount", "sh", "-c", script, "sh", *command]
        return subprocess.Popen(words, cwd=self.home, env=self.environment, text=True, **options)

    def run(self, *command):
        process = self.start(*command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        output, _ = process.communicate()
        assert process.returncode == 0, output
        return output

    @contextlib.contextmanager
    def serving(self, *command):
        """Gives the server's `listening` event."""
        addresses = [f"--{name}=127.0.0.1:0" for name in ("listen", "http", "metrics")]
        log = self.home / "skulkd.log"
        with log.open("w") as errors:
            server = self.start(*command, *addresses, "--store", "skulk.db", stderr=errors)
        try:
            while not (found := [s for s in log.read_text().split("\n")[:-1] if "listening" in s]):
                assert server.poll() is None, log.read_text()
                time.sleep(0.05)
            yield json.loads(found[0])
        finally:
            server.terminate()
            assert server.wait(60) == 0, log.read_text()

"""A PostgreSQL of one's own, on loopback, for tests and benchmarks."""

import contextlib
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ports import port_for

# It refuses to run as root.
OWNER = "postgres" if os.geteuid() == 0 else None


def program(name: str) -> str:
    versions = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return str(versions[-1]) if versions else name


def hand_over(path: Path) -> None:
    if OWNER:
        shutil.chown(path, OWNER)


class Postgres:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.password = secrets.token_hex(12)
        self.port = port_for(self)
        hand_over(folder)
        (folder / "password").write_text(self.password)
        flags = ["--auth=scram-sha-256", "--pwfile=password", "--encoding=UTF8", "--no-locale"]
        self.run("initdb", "-D", "data", "-U", "skulk", "--no-sync", *flags)

    def run(self, name: str, *arguments: object) -> str:
        command = [program(name), *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.folder, user=OWNER, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise RuntimeError(f"{name} failed: {done.stderr}")
        return done.stdout.strip()

    def start(self) -> None:
        settings = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        self.run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", settings)

    def stop(self, mode: str = "fast") -> None:
        self.run("pg_ctl", "stop", "-D", "data", "-m", mode)

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        first = int((self.folder / "data/postmaster.pid").read_text().split()[0])
        os.kill(first, signal.SIGSTOP)
        others = Path(f"/proc/{first}/task/{first}/children").read_text().split()
        for process in others:
            os.kill(int(process), signal.SIGSTOP)
        try:
            yield
        finally:
            for process in [*others, str(first)]:
                os.kill(int(process), signal.SIGCONT)

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://skulk:{self.password}@127.0.0.1:{self.port}/{database}"

    def sql(self, url: str, statement: str) -> str:
        return self.run("psql", "-XAt", "-v", "ON_ERROR_STOP=1", "-c", statement, url)

    def new_database(self, options: str = "") -> str:
        name = f"skulk_{secrets.token_hex(6)}"
        self.sql(self.url(), f"CREATE DATABASE {name} {options}")
        return self.url(name)


@contextlib.contextmanager
def running_postgres() -> Iterator[Postgres]:
    with tempfile.TemporaryDirectory(prefix="skulk-postgres-") as folder:
        postgres = Postgres(Path(folder))
        postgres.start()
        try:
            yield postgres
        finally:
            postgres.stop("immediate")

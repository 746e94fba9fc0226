"""Each library's example, and the Python manual. They share a server, and so its tables."""

import functools
import math
import os
import shutil
import subprocess
import venv
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from google.protobuf.json_format import Parse
from harness import ENVIRONMENT, EXAMPLES, PROGRAMS, ROOT, Daemon, skulk, skulk_json, skulkd
from skulk.v1 import match_pb2 as api
from skulk.v1.analysis_pb2 import JOB_STATE_SUCCEEDED
from skulk.v1.replay_pb2 import Recording
from test_docs import blocks

from .drivers import CSHARP, PYTHON, compile_csharp

WAREHOUSE = EXAMPLES / "warehouse.json"


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    daemon = Daemon(tmp_path_factory.mktemp("daemon"), http=True)
    yield daemon
    assert daemon.stop() == 0, daemon.log.read_text()


def run(daemon, folder, *command):
    environment = {**ENVIRONMENT, "SKULK_SERVER": daemon.address}
    options = {"cwd": folder, "env": environment, "timeout": 300}
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def play_cpp(daemon, folder):
    return run(daemon, folder, PROGRAMS / "cpp_game_loop", daemon.address, "match.json")


def play_csharp(daemon, folder):
    library = folder / "Skulk.dll"
    compile_csharp(library, "-target:library", *(CSHARP / "Runtime").rglob("*.cs"))
    source = CSHARP / "Samples~/Console/GameLoop.cs"
    program = compile_csharp(folder / "GameLoop.exe", f"-reference:{library}", source)
    (folder / "level.json").write_text(skulk("level", "get", WAREHOUSE, "--json").stdout)
    return run(daemon, folder, *program, daemon.url, "level.json")


def play_godot(daemon, folder):
    level = skulk_json("level", "submit", WAREHOUSE, "--server", daemon.address)["level"]
    variables = [f"HOME={folder}", f"SKULK_GATEWAY={daemon.url}", f"LEVEL_ID={level['id']}"]
    command = ["godot3-server", "--path", ROOT / "clients/godot"]
    done = run(daemon, folder, "env", "-i", f"PATH={ENVIRONMENT['PATH']}", *variables, *command)
    assert "SCRIPT ERROR" not in done.stderr
    return done


def play_python(daemon, folder):
    return run(daemon, folder, *PYTHON, ROOT / "clients/python/examples/game_loop.py", WAREHOUSE)


@pytest.fixture(scope="module")
def ticks_of(daemon, tmp_path_factory):
    """The examples play in real time, so they all do at once."""
    plays = {"cpp": play_cpp, "csharp": play_csharp, "godot": play_godot, "python": play_python}

    def record(play, folder):
        assert "The thief ends at" in play(daemon, folder).stdout
        return Parse(next(folder.rglob("match.json")).read_text(), Recording()).ticks

    with ThreadPoolExecutor(len(plays)) as pool:
        games = {k: pool.submit(record, v, tmp_path_factory.mktemp(k)) for k, v in plays.items()}
    return lambda name: games[name].result()


def test_the_cpp_example_s_thief_runs_round_the_crate(ticks_of):
    moves = [each.response.moves[0] for each in ticks_of("cpp")]
    assert moves[0].ends_hidden
    # How far it gets depends on how many answers come in time.
    assert any(math.dist((-2, 0), (move.position.x, move.position.y)) > 0.1 for move in moves)


@pytest.mark.parametrize("name", ["csharp", "godot", "python"])
def test_an_example_hides_its_thief_in_the_warehouse(ticks_of, name):
    ticks = ticks_of(name)
    first, last = (each.request.npcs[0].position for each in (ticks[0], ticks[-1]))
    assert ticks[-1].request.time > 4.5
    assert first != last
    assert api.NPC_STATUS_MOVING in [each.response.moves[0].status for each in ticks]
    assert ticks[-1].response.moves[0].status != api.NPC_STATUS_SEEN


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """What git would hold if the working tree were committed, as far as the client needs it."""
    folder = tmp_path_factory.mktemp("repository")
    for part in "clients/python", "proto":
        shutil.copytree(ROOT / part, folder / part)
    author = ["-c", "user.name=Test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=0"]
    for command in ["init"], ["add", "."], [*author, "commit", "-m", "Client"], ["clean", "-fdx"]:
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_python_package_installs_and_runs_its_manual(daemon, repository, tmp_path, source):
    """Debian's packages stand in for those that pip would fetch."""
    venv.create(tmp_path / "venv", system_site_packages=True, symlinks=True)
    python = functools.partial(run, daemon, tmp_path, tmp_path / "venv/bin/python")
    wanted = f"git+file://{repository}#subdirectory=clients/python"
    if source == "wheel":
        # By way of a source distribution.
        flags = ["--no-isolation", "--skip-dependency-check", "--outdir", "."]
        python("-m", "build", *flags, repository / "clients/python")
        (wanted,) = tmp_path.glob("skulk-*-py3-none-any.whl")
        assert skulkd("--version").stdout.split()[0] == wanted.name.split("-")[1]
        names = {os.path.basename(name) for name in zipfile.ZipFile(wanted).namelist()}
        assert {"LICENSE", "py.typed", "match_pb2.pyi"} <= names
        assert "match_token_pb2.py" not in names
    python("-m", "pip", "install", "--no-index", "--no-build-isolation", wanted)
    (tmp_path / "examples").symlink_to(EXAMPLES)
    script = "".join(blocks("python", "docs/client-python.md")) + "print(skulk.__file__)"
    earlier = {job.id for job in daemon.jobs()}
    assert python("-c", script).stdout.splitlines()[-1].startswith(str(tmp_path / "venv"))
    assert [job.state for job in daemon.jobs() if job.id not in earlier] == [JOB_STATE_SUCCEEDED]
    assert "Warehouse" in (tmp_path / "warehouse.html").read_text()

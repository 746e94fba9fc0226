"""What the C++ client adds to test_clients.py: its example, and its own refusals."""

import json
import math
from contextlib import closing

import pytest
from client_drivers import DriverProcess
from harness import PROGRAMS, run


def test_the_example_s_thief_runs_round_the_crate(daemon, tmp_path):
    done = run("cpp_game_loop", daemon.address, tmp_path / "match.json")
    assert done.stdout.count("the thief is at") == 4
    ticks = json.loads((tmp_path / "match.json").read_text())["ticks"]
    assert ticks[0]["response"]["moves"][0]["endsHidden"]
    # How far it gets depends on how many answers come in time.
    places = [tick["response"]["moves"][0]["position"] for tick in ticks]
    assert any(math.dist((-2, 0), (at.get("x", 0), at.get("y", 0))) > 0.1 for at in places)


def opened(daemon, **options):
    match = DriverProcess([PROGRAMS / "cpp_client_driver"])
    match.ask(open={"address": daemon.address, "levelId": "0" * 64, **options})
    return closing(match)


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"address": ""}, "address: "),
        ({"address": "https://127.0.0.1"}, "address: "),
        ({"token": "skulk_abc\n"}, "token: "),
        ({"silenceSeconds": 0}, "silence_seconds: "),
    ],
)
def test_a_bad_option_is_reported(shared_daemon, options, field):
    with opened(shared_daemon, **options) as match:
        match.ask(send={})
        error = match.ask(poll=0)["error"]
    assert error["code"] == "INVALID_ARGUMENT"
    assert error["message"].startswith(field)


def test_a_recording_that_cannot_be_written_says_why(shared_daemon, tmp_path):
    path = tmp_path / "absent" / "match.json"
    with opened(shared_daemon) as match:
        assert match.ask(save=str(path))["error"]["message"] == f"{path}: No such file or directory"

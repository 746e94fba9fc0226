"""The C++ client reports what the others throw."""

import pytest

from .drivers import only

pytestmark = only("cpp")


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"address": ""}, "address: "),
        ({"address": "https://127.0.0.1"}, "address: "),
        ({"token": "skulk_abc\n"}, "token: "),
        ({"silenceSeconds": 0}, "silence_seconds: "),
    ],
)
def test_a_bad_option_is_reported(shared_daemon, open_match, options, field):
    match = open_match(shared_daemon, **options)
    match.send({})
    match.warm({})
    error = match.latest().error
    assert (error["code"], match.warmed()["error"]) == ("INVALID_ARGUMENT", error)
    assert error["message"].startswith(field)


def test_a_recording_that_cannot_be_written_says_why(shared_daemon, open_match, tmp_path):
    path = tmp_path / "absent" / "match.json"
    error = open_match(shared_daemon).ask(save=str(path))["error"]
    assert error["message"] == f"{path}: No such file or directory"

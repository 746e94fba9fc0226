"""The packaged manual pages, and the completions in real shells."""

import os
import pty
import re
import select

import pytest
from outside import run


def commands(unpacked, *words):
    """Each with its help."""
    text = run(unpacked / "usr/bin" / words[0], *words[1:], "--help")
    yield words, text
    listing = text.partition("\nSubcommands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  ([\w-]+)", listing, re.MULTILINE):
        yield from commands(unpacked, *words, name)


@pytest.mark.parametrize("program", ["skulk", "skulkd"])
def test_every_command_has_a_page_with_every_flag(debian, unpacked, program):
    debian.environment |= {"MANWIDTH": "400", "LC_ALL": "C.UTF-8"}
    overview = debian.run("man", program)
    found = dict(commands(unpacked, program))
    assert len(found) > 4
    for words, text in found.items():
        assert " ".join(words) in overview
        page = debian.run("man", "--warnings", "-".join(words))
        assert "warning: " not in page
        assert text.partition("\n")[0].rstrip(".") in page
        for flag in re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.MULTILINE):
            assert re.search(rf"^ +(-\w, )?{flag}( |$)", page, re.MULTILINE), (words, flag)


# What is typed before a tab, and what the line then becomes.
COMPLETIONS = {
    "skulk anal": "skulk analyze",
    "skulk level insp": "skulk level inspect",
    "skulk --server localhost:1 job canc": "skulk --server localhost:1 job cancel",
    "skulk --store level job canc": "skulk --store level job cancel",
    "skulk analyze ware": "skulk analyze warehouse.json",
    "skulk analyze a.json --reachable-f": "skulk analyze a.json --reachable-from",
    "skulk analyze a.json --image ware": "skulk analyze a.json --image warehouse.json",
    "skulk analyze a.json --image=ware": "skulk analyze a.json --image=warehouse.json",
    "skulk analyze a.json --step ware": "skulk analyze a.json --step ware",
    "skulk tick a.glb --ignor": "skulk tick a.glb --ignore",
    "skulk job get ware": "skulk job get ware",
    "skulk job get --token-f": "skulk job get --token-file",
    "skulk model show ware": "skulk model show warehouse.json",
    "skulk model plot default --only pre": "skulk model plot default --only predictions",
    "skulk check p.json --cache resu": "skulk check p.json --cache results",
    "skulkd add-t": "skulkd add-token",
    "skulkd --allow-a": "skulkd --allow-anyone",
}
SHELLS = {
    "bash": (["bash", "--norc", "-i"], ". /usr/share/bash-completion/bash_completion"),
    "zsh": (["zsh", "-f", "-i"], "autoload compinit && compinit -u"),
}


@pytest.fixture
def files(debian):
    (debian.home / "warehouse.json").touch()
    (debian.home / "results").mkdir()


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("shell", SHELLS)
def test_a_tab_completes(debian, shell):
    command, setup = SHELLS[shell]
    debian.environment |= {"TERM": "dumb", "PS1": "ready> "}
    keyboard, terminal = pty.openpty()
    process = debian.start(
        "setsid", "--ctty", *command, stdin=terminal, stdout=terminal, stderr=terminal
    )

    def type_in(keys):
        os.write(keyboard, keys.encode())
        screen = b""
        while b"ready> " not in screen.partition(b"\n")[2 if keys else 0]:
            assert select.select([keyboard], [], [], 120)[0], screen
            screen += os.read(keyboard, 4096)
        return screen.decode()

    try:
        type_in("")
        type_in(setup + "\n")
        for typed, expected in COMPLETIONS.items():
            # Ctrl-A goes back to the start of the line, to have it printed instead of run.
            screen = type_in(f"{typed}\t\x01echo >line \n")
            assert (debian.home / "line").read_text().rstrip("/=\n") == expected, screen
    finally:
        process.kill()
        process.wait()
        os.close(keyboard)
        os.close(terminal)


@pytest.mark.usefixtures("files")
def test_fish_offers_the_same(debian):
    for typed, expected in COMPLETIONS.items():
        output = debian.run("fish", "-c", "complete --do-complete $argv[1]", typed)
        offers = [line.split("\t")[0].rstrip("/") for line in output.splitlines()]
        assert offers == ([] if typed == expected else [expected.split()[-1]]), typed

"""The manual's examples work as they are written."""

import re
import subprocess
import sys

import pytest
from harness import ENVIRONMENT, EXAMPLES, PROGRAMS, ROOT, skulk_json


def blocks(language, *pages):
    text = "".join((ROOT / page).read_text() for page in pages)
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


PAGES = ["README.md", *sorted(str(page.relative_to(ROOT)) for page in ROOT.glob("docs/*.md"))]


def scripts_in(page):
    return [s for s in blocks("sh", page) if s.startswith(("build/bin/skulk ", "cp "))]


@pytest.mark.parametrize("page", [page for page in PAGES if scripts_in(page)])
def test_the_commands_run(tmp_path, page):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    (tmp_path / "build").symlink_to(PROGRAMS.parent)
    command = ["bash", "-ec", "".join(scripts_in(page))]
    done = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for shown in blocks("text", page):
        assert shown in done.stdout


def test_the_level_file_is_read(tmp_path):
    (tmp_path / "hall.json").write_text(blocks("jsonc", "docs/formats.md")[0])
    assert skulk_json("level", "get", tmp_path / "hall.json")["level"]["summary"]["openArea"] == 197


def test_the_game_loop_keeps_its_thief_hidden(daemon):
    level = skulk_json("level", "submit", EXAMPLES / "warehouse.json", "--server", daemon.address)
    environment = {
        "SKULK_SERVER": daemon.address,
        "LEVEL_ID": level["level"]["id"],
        "PYTHONPATH": ":".join(sys.path),
    }
    command = [sys.executable, "-c", *blocks("python", "docs/game-loop.md")]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.stdout.strip() in ("NPC_STATUS_HIDDEN", "NPC_STATUS_MOVING"), done.stderr
    metrics = daemon.metrics()
    assert metrics['skulk_npc_moves_total{status="moving"}'] > 10
    assert metrics['skulk_npc_moves_total{status="seen"}'] == 0

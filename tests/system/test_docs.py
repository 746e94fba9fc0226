"""The manual's examples work as they are written."""

import re
import subprocess

from harness import ENVIRONMENT, EXAMPLES, PROGRAMS, ROOT, skulk_json


def blocks(language, *pages):
    text = "".join((ROOT / page).read_text() for page in pages)
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_commands_run(tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    (tmp_path / "build").symlink_to(PROGRAMS.parent)
    scripts = [
        s
        for s in blocks("sh", "README.md", "docs/cli.md", "docs/strategies.md")
        if s.startswith("build/bin/skulk ")
    ]
    assert len(scripts) >= 2
    for script in scripts:
        done = subprocess.run(
            ["bash", "-ec", script], cwd=tmp_path, env=ENVIRONMENT, capture_output=True
        )
        assert done.returncode == 0, done.stderr


def test_the_level_file_is_read(tmp_path):
    (tmp_path / "hall.json").write_text(blocks("jsonc", "docs/formats.md")[0])
    assert skulk_json("level", "get", tmp_path / "hall.json")["level"]["summary"]["openArea"] == 197

"""The manual's examples work as they are written, and what it names exists."""

import re
import subprocess
import sys

import pytest
from harness import ENVIRONMENT, EXAMPLES, PROGRAMS, ROOT, run, skulk_json, wait_for


def blocks(language, *pages):
    text = "".join((ROOT / page).read_text() for page in pages)
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


PAGES = ["README.md", *sorted(str(page.relative_to(ROOT)) for page in ROOT.glob("docs/*.md"))]


def scripts_in(page):
    return [s for s in blocks("sh", page) if s.startswith(("build/bin/skulk ", "cp "))]


@pytest.mark.parametrize("page", [page for page in PAGES if scripts_in(page)])
def test_the_commands_run(tmp_path, page):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    (tmp_path / "build").mkdir()
    (tmp_path / "build/bin").symlink_to(PROGRAMS)
    command = ["bash", "-ec", "".join(scripts_in(page))]
    done = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for shown in blocks("text", page):
        assert shown in done.stdout


def test_the_level_file_is_read(tmp_path):
    (tmp_path / "hall.json").write_text(blocks("jsonc", "docs/formats.md")[0])
    assert skulk_json("level", "get", tmp_path / "hall.json")["level"]["summary"]["openArea"] == 197


def run_python_of(page, daemon, **variables):
    environment = {"SKULK_SERVER": daemon.address, "PYTHONPATH": ":".join(sys.path), **variables}
    command = [sys.executable, "-B", "-c", *blocks("python", page)]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_the_game_loop_keeps_its_thief_hidden(daemon):
    level = skulk_json("level", "submit", EXAMPLES / "warehouse.json", "--server", daemon.address)
    status = run_python_of("docs/game-loop.md", daemon, LEVEL_ID=level["level"]["id"])
    assert status in ("NPC_STATUS_HIDDEN", "NPC_STATUS_MOVING")
    metrics = daemon.metrics()
    assert metrics['skulk_npc_moves_total{status="moving"}'] > 10
    assert metrics['skulk_npc_moves_total{status="seen"}'] == 0


def test_lockstep_answers_every_tick_from_the_warmed_table(daemon):
    assert run_python_of("docs/clients.md", daemon) == "25 ticks; the thief is hidden: True"
    wait_for(
        lambda: daemon.metrics()['skulk_tick_duration_seconds_count{transport="stream"}'] == 25
    )
    assert len(daemon.events("table_built")) == 1


def prose_of(path):
    return re.sub(r"```.*?```", "", path.read_text(), flags=re.DOTALL)


def links_in(path):
    """Each file of the checkout that a page links to, with the anchor or an empty one."""
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(path))
    return [((path.parent / file).resolve() if file else path, anchor) for file, anchor in links]


def anchors_in(path):
    headings = re.findall(r"^#+ (.*)", prose_of(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = [
        (page, file.name, anchor)
        for page in PAGES
        for file, anchor in links_in(ROOT / page)
        if not file.exists() or (anchor and anchor not in anchors_in(file))
    ]
    assert not broken


def test_the_readme_links_to_every_page():
    assert set(ROOT.glob("docs/*.md")) <= {file for file, _ in links_in(ROOT / "README.md")}


def flags_of(*command):
    text = run(*command, "--help").stdout
    listing = text.partition("Subcommands:")[2].partition("\n\n")[0]
    subcommands = re.findall(r"^  ([a-z-]+)", listing, re.MULTILINE)
    own = set(re.findall(r"--[a-z-]+", text))
    return own.union(*(flags_of(*command, name) for name in subcommands))


def test_every_flag_exists():
    """Only a quoted flag that stands first counts as Skulk's, for other tools have flags too."""
    flags = flags_of("skulk") | flags_of("skulkd")
    text = "".join((ROOT / page).read_text() for page in PAGES)
    of_other_tools = {"--component", "--no-build-isolation", "--serve"}
    assert set(re.findall(r"`(--[a-z-]+)", text)) - flags - of_other_tools == set()


def test_the_manual_has_every_metric_and_no_other(daemon):
    table = (ROOT / "docs/monitoring.md").read_text().partition("## Logs")[0]
    cells = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    listed = set(re.findall(r"`(\w+)`", "".join(cells)))
    skulk_json("level", "list", "--server", daemon.address)
    wait_for(lambda: any(each.startswith("skulk_rpc_duration") for each in daemon.metrics()))
    served = set(
        re.findall(r"\bskulk_(\w+?)(?:_bucket|_count|_sum)?\b", " ".join(daemon.metrics()))
    )
    only_with_tls = {"certificate_expiry_timestamp_seconds", "reload_failed"}
    assert listed == served | only_with_tls

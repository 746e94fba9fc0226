"""What is in deploy/ agrees with skulkd, the manual and itself. ./dev deploy goes on to run it."""

import json
import re

from certificates import certify
from deployment import DASHBOARD, DEPLOY, PANELS, queries_of, run
from harness import ROOT, skulk, skulkd, wait_for

RULES = DEPLOY / "prometheus/alerts.yml"
RULE_TESTS = DEPLOY / "prometheus/alerts_test.yml"
ALERTS_PAGE = ROOT / "docs/alerts.md"
FILES = [
    *(path for path in DEPLOY.rglob("*") if path.is_file()),
    ROOT / "docker-compose.yml",
    ROOT / "docs/deploying.md",
    ALERTS_PAGE,
]


def found(pattern, *paths):
    matches = {match for path in paths for match in re.findall(pattern, path.read_text())}
    assert matches, pattern
    return matches


def test_prometheus_accepts_its_files():
    run("promtool", "check", "config", "prometheus.yml", "kubernetes.yml", cwd=RULES.parent)


def test_the_alerts_pass_their_unit_tests():
    run("promtool", "test", "rules", RULE_TESTS)


def test_every_alert_is_seen_to_fire_and_is_explained():
    alerts = found(r"- alert: (\w+)", RULES)
    assert found(r"alertname: (\w+)\n +exp_alerts:", RULE_TESTS) == alerts
    assert found(r"\| `(Skulk\w+)`", ALERTS_PAGE) == alerts


def test_the_dashboard_s_queries_parse(tmp_path):
    rules = [{"record": "panel", "expr": query} for title in PANELS for query in queries_of(title)]
    (tmp_path / "rules").write_text(json.dumps({"groups": [{"name": "all", "rules": rules}]}))
    run("promtool", "check", "rules", "--lint=none", tmp_path / "rules")


def test_the_panels_fill_the_grid_and_are_those_of_the_manual():
    panels = DASHBOARD["panels"]
    assert len({panel["id"] for panel in panels}) == len(panels)
    cells = sorted(
        (box["y"] + y, box["x"] + x)
        for box in (panel["gridPos"] for panel in panels)
        for y in range(box["h"])
        for x in range(box["w"])
    )
    assert cells == [divmod(index, 24) for index in range(len(cells))]
    assert found(r"\*\*(.+?)\*\*", ALERTS_PAGE) <= {panel["title"] for panel in panels}


def test_every_flag_and_variable_exists():
    flags = set(re.findall(r"--([a-z-]+)", skulkd("--help").stdout))
    variables = {flag.upper().replace("-", "_") for flag in flags}
    assert found(r"\bSKULKD_([A-Z_]+)", *FILES) <= variables
    assert found(r"--([a-z][a-z-]+)", ALERTS_PAGE, *DEPLOY.glob("grafana/*/*.json")) <= flags


def test_every_metric_and_label_exists(start_daemon, tmp_path):
    certificate, key = certify(tmp_path, "tls", for_loopback=True)
    daemon = start_daemon("--tls-cert", certificate, "--tls-key", key)
    skulk("level", "list", "--server", f"https://{daemon.address}", "--tls-ca", certificate)
    wait_for(lambda: any(each.startswith("skulk_rpc_duration") for each in daemon.metrics()))
    series = daemon.metrics()

    names = {each.partition("{")[0] for each in series}
    made_by_the_adapter = found(r"as: (\w+)", DEPLOY / "prometheus/adapter.yml")
    assert found(r"\b(?:skulk|process)_[a-z_]+", *FILES) - made_by_the_adapter <= names

    # Calls have series only once they are made, and Prometheus itself adds job and instance.
    queries = RULES.read_text() + "".join(query for title in PANELS for query in queries_of(title))
    for name, matchers in re.findall(r"(skulk_(?!rpc)\w+)\{(.*?)\}", queries):
        for label, values in re.findall(r'\b(?!job|instance)(\w+)[=!~]+"(.*?)"', matchers):
            for value in values.split("|"):
                pattern = rf'{name}{{.*\b{label}="{value}"'
                assert any(re.match(pattern, each) for each in series), pattern

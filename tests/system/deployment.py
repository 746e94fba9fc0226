"""What the quick checks of deploy/ share with the slow ones in tests/deploy."""

import json
import os
import shutil
import subprocess

from harness import ROOT

DEPLOY = ROOT / "deploy"
DASHBOARD = json.loads((DEPLOY / "grafana/dashboards/skulk.json").read_text())
PANELS = {panel["title"]: panel for panel in DASHBOARD["panels"] if panel["type"] != "row"}
# Where ./dev puts programs, and then where the system does.
PATH = f"{ROOT}/build/prometheus/usr/bin:{ROOT}/build/deploy-tools/bin:{os.environ['PATH']}"


def program(name):
    found = shutil.which(name, path=PATH)
    assert found, f"there is no {name}; ./dev installs it"
    return found


def run(name, *arguments, status=0, **options):
    command = [program(name), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def filled_in(query):
    """As Grafana sends it, for every replica of the job skulk."""
    for name, value in {"$job": "skulk", "$instance": ".*", "$__rate_interval": "1m"}.items():
        query = query.replace(name, value)
    return query


def queries_of(title):
    return [filled_in(target["expr"]) for target in PANELS[title]["targets"]]

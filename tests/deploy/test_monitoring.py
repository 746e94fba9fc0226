"""Every query has data, from a Prometheus that scrapes a query replica and a swamped worker."""

import contextlib
import math
import re
import time

import pytest
import yaml
from certificates import certify
from deployment import DASHBOARD, DEPLOY, PANELS, filled_in, program, queries_of
from games import Game
from harness import ENDLESS, Daemon, Stream, refused, spec
from postgres import running_postgres
from servers import Server, free_port, get_json

FOLDER = DEPLOY / "prometheus"
ALERTS = {
    rule["alert"]: rule["expr"]
    for group in yaml.safe_load((FOLDER / "alerts.yml").read_text())["groups"]
    for rule in group["rules"]
}
(ADAPTER,) = yaml.safe_load((FOLDER / "adapter.yml").read_text())["externalRules"]
QUEUED = 5


class Prometheus(Server):
    """The compose file's, but for its targets and its pace."""

    def __init__(self, folder, daemons):
        config = yaml.safe_load((FOLDER / "prometheus.yml").read_text())
        config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        config["rule_files"] = [str(FOLDER / name) for name in config["rule_files"]]
        targets = [f"127.0.0.1:{daemon.metrics_port}" for daemon in daemons]
        config["scrape_configs"][0]["static_configs"] = [{"targets": targets}]
        (folder / "prometheus.yml").write_text(yaml.dump(config))
        self.port = free_port()
        flags = [
            f"--config.file={folder}/prometheus.yml",
            f"--storage.tsdb.path={folder}/data",
            f"--web.listen-address=127.0.0.1:{self.port}",
        ]
        super().__init__([program("prometheus"), *flags], folder / "log")

    def ask(self, query, at=None):
        """The series that have a number, as pairs of labels and value."""
        reply = get_json(self.port, "/api/v1/query", query=query, time=at or time.time())
        pairs = ((each["metric"], float(each["value"][1])) for each in reply["data"]["result"])
        return [(labels, value) for labels, value in pairs if math.isfinite(value)]

    def values(self, query, at=None):
        return [value for _, value in self.ask(query, at)]

    def await_scrape(self):
        query = f"count(timestamp(skulk_workers) > {time.time()})"
        self.wait_until(lambda: self.values(query) == [2])

    def alerts(self):
        return {labels["alertname"] for labels, _ in self.ask("ALERTS")}


def work(daemon):
    """A little of everything."""
    game, stream = Game(daemon), Stream(daemon)
    for _ in range(20):
        game.follow(stream.ask(game.request()))
        daemon.matches.Tick(game.request())
    stream.close()
    with refused("NOT_FOUND", ""):
        daemon.matches.Tick(game.request(level_id="0" * len(game.level_id)))
    job = daemon.finish(daemon.create(spec()))
    daemon.path(job, (8, 8))


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        database = stack.enter_context(running_postgres())
        store = database.new_database()

        def start(*flags):
            daemon = Daemon(tmp_path_factory.mktemp("daemon"), *flags, store=store)
            stack.callback(daemon.stop)
            return daemon

        certificate, key = certify(tmp_path_factory.mktemp("tls"), "tls", for_loopback=True)
        tls = ["--tls-cert", certificate, "--tls-key", key]
        queries = start("--role", "queries", "--max-queued-jobs", str(QUEUED))
        worker = start("--role", "jobs", "--workers", "1", "--threads", "1", *tls)
        folder = tmp_path_factory.mktemp("prometheus")
        prometheus = stack.enter_context(Prometheus(folder, [queries, worker]))
        # Some series begin with the first such call, and a rate needs a sample before the second.
        for _ in range(2):
            work(queries)
            prometheus.await_scrape()
        queries.await_running(queries.create(ENDLESS))
        for _ in range(QUEUED):
            queries.create(spec())
        with refused("RESOURCE_EXHAUSTED", ""):
            queries.create(spec())
        prometheus.await_scrape()
        yield prometheus, time.time(), database


@pytest.mark.parametrize("title", PANELS)
def test_a_panel_has_data_and_the_labels_of_its_legend(installation, title):
    prometheus, loaded, _ = installation
    for target in PANELS[title]["targets"]:
        series = prometheus.ask(filled_in(target["expr"]), loaded)
        assert series, target["expr"]
        legend = set(re.findall(r"{{(\w+)}}", target.get("legendFormat", "")))
        assert all(legend <= labels.keys() for labels, _ in series)
        assert len({tuple(labels[name] for name in legend) for labels, _ in series}) == len(series)


def test_the_variables_have_values(installation):
    prometheus, loaded, _ = installation
    counts = {}
    for variable in DASHBOARD["templating"]["list"]:
        if variable["type"] == "query":
            query, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
            counts[label] = len(
                {each[label] for each, _ in prometheus.ask(filled_in(query), loaded)}
            )
    assert counts == {"job": 1, "instance": 2}


@pytest.mark.parametrize("name", ALERTS)
def test_an_alert_has_data_to_hold_against_its_thresholds(installation, name):
    prometheus, loaded, _ = installation
    measure, thresholds = re.subn(r" (==|>=|>|<) [\d.]+", "", ALERTS[name])
    assert thresholds
    assert prometheus.ask(measure, loaded), measure


def test_the_dashboard_shows_why_the_queue_is_full(installation):
    prometheus, loaded, _ = installation

    def shown(title):
        return [prometheus.values(query, loaded) for query in queries_of(title)]

    assert shown("Jobs waiting") == shown("Queue depth") == [[QUEUED]]
    assert shown("Workers") == [[1], [1]]
    (created,), (ended,) = shown("Jobs in and out")
    assert created > ended > 0
    refusals = prometheus.ask(queries_of("Refusals")[0] + " > 0", loaded)
    assert [labels for labels, _ in refusals] == [{"reason": "queued_jobs"}]
    assert prometheus.ask(ADAPTER["seriesQuery"], loaded)
    assert prometheus.values(ADAPTER["metricsQuery"], loaded) == [QUEUED + 1]


def test_losing_the_store_raises_its_alert_and_holds_the_autoscaler(installation):
    prometheus, _, database = installation
    assert "SkulkCertificateExpiring" in prometheus.alerts()
    assert not prometheus.alerts() & {"SkulkStoreDown", "SkulkNoWorkers"}
    database.stop()
    try:
        (without,) = queries_of("Replicas without the store")
        prometheus.wait_until(lambda: prometheus.values(without) == [2], 60)
        prometheus.wait_until(lambda: "SkulkStoreDown" in prometheus.alerts(), 60)
        prometheus.wait_until(lambda: not prometheus.ask(ADAPTER["metricsQuery"]), 60)
    finally:
        database.start()
    prometheus.wait_until(lambda: "SkulkStoreDown" not in prometheus.alerts(), 60)

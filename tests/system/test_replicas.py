"""Several real replicas on one real PostgreSQL, and what they promise under faults."""

import collections
import contextlib
import random
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from games import Game, play_unary
from harness import (
    ENDLESS,
    EXAMPLES,
    Stream,
    refused,
    scrape,
    skulk,
    skulk_json,
    skulkd,
    spec,
    wait_for,
)
from ports import port_for
from postgres import program
from results import analyse
from skulk.v1 import analysis_pb2 as analysis
from skulk.v1 import level_pb2 as level

SHORT_LEASE = ["--lease-seconds", "1.5"]
SLOW = spec(cell=0.02, speed=0.01)
TABLES_BUILT = 'skulk_job_run_seconds_count{kind="table"}'


def once_available(call):
    def attempt():
        try:
            return call()
        except OSError:
            return None
        except grpc.RpcError as error:
            if error.code() != grpc.StatusCode.UNAVAILABLE:
                raise
            return None

    return wait_for(attempt)


def test_replicas_that_start_together_all_serve_and_log_no_password(cluster, postgres):
    with ThreadPoolExecutor() as threads:
        replicas = list(threads.map(lambda _: cluster.add(), range(4)))
    assert [replica.submit().created for replica in replicas] == [True, False, False, False]
    flags = ["--listen", "127.0.0.1:0", "--metrics", "off", "--store"]
    logs = [replicas[0].log.read_text()]
    for url, cause in [
        (cluster.url + "_none", "does not exist"),
        (cluster.url.replace("@", "@x@"), "special characters"),
        (cluster.url + "?no_such=1", "not of the form"),
    ]:
        logs.append(skulkd(*flags, url, status=1).stderr)
        assert cause in logs[-1]
    postgres.sql(cluster.url, "UPDATE skulk_version SET version = 99")
    cluster.add()
    postgres.sql(cluster.url, "UPDATE compatibility SET oldest_reader = 98")
    assert "upgrade Skulk" in skulkd(*flags, cluster.url, status=1).stderr
    assert postgres.password not in "".join(logs)


def test_any_replica_follows_cancels_and_reads_anothers_job(cluster):
    front = cluster.add("--role", "queries")
    job = front.create(ENDLESS)
    time.sleep(0.3)
    assert front.get(job).state == analysis.JOB_STATE_QUEUED
    back = cluster.add("--role", "jobs", "--workers", "1")
    assert next(each for each in front.watch(job) if each.progress > 0).attempts == 1
    order = [front.create(spec(), priority=priority) for priority in (-1, 0, 5, 0)]
    front.analyses.CancelAnalysis(analysis.CancelAnalysisRequest(id=job.id))
    assert front.finish(order[0]).state == analysis.JOB_STATE_SUCCEEDED
    started = [event["job_id"] for event in back.events("job_started")]
    assert started == [job.id, *(order[i].id for i in (2, 1, 3, 0))]
    assert front.survival(order[0]) == back.survival(order[0])
    assert not front.events("job_started") + back.events("lease_lost")
    with refused("INVALID_ARGUMENT", "priority"):
        front.create(spec(), priority=101)


def test_a_level_deleted_on_one_replica_goes_from_the_others(cluster):
    one, other = cluster.add(), cluster.add()
    game = Game(one, npcs=[])
    other.matches.Tick(game.request())
    one.levels.DeleteLevel(level.DeleteLevelRequest(id=game.level_id))
    wait_for(lambda: other.metrics()['skulk_cache_entries{kind="level"}'] == 0)
    with refused("NOT_FOUND", "level_id"):
        other.matches.Tick(game.request())


def test_a_pinned_level_is_warm_before_a_replica_listens(cluster):
    first, running = cluster.add(), cluster.add()
    level_id = first.submit().level.id
    server = ["--server", first.address]
    pinned = skulk_json("level", "pin", level_id, "--npc-speed", 5, "--pace", 3, *server)
    assert pinned["warmed"]["tables"] == 1
    assert cluster.add().metrics()[TABLES_BUILT] == 1
    assert TABLES_BUILT not in cluster.add("--role", "jobs").metrics()
    wait_for(lambda: running.metrics().get(TABLES_BUILT))
    finer = skulk_json("level", "pin", level_id, "--npc-speed", 1.5, "--pace", 3, *server)
    assert int(finer["warmed"]["bytes"]) > 1 << 20
    assert cluster.add("--cache-mib", "1").metrics()["skulk_pins_cold"] == 1
    with refused("FAILED_PRECONDITION", "pinned"):
        running.levels.DeleteLevel(level.DeleteLevelRequest(id=level_id, force=True))
    skulk("level", "unpin", level_id, *server)
    skulk("level", "delete", level_id, *server)


def test_a_replica_has_metrics_while_it_warms_its_pins(cluster):
    cluster.add().stop()
    port = port_for(cluster)
    command = [program("psql"), "-XAtq", cluster.url]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ThreadPoolExecutor() as threads, subprocess.Popen(command, **pipes) as psql:
        # The warming cannot end until psql does.
        print("BEGIN; LOCK TABLE pins; SELECT 'locked';", file=psql.stdin, flush=True)
        assert psql.stdout.readline() == "locked\n"
        starting = threads.submit(cluster.add, "--metrics", f"127.0.0.1:{port}")
        once_available(lambda: scrape(port).get("skulk_store_up"))
        assert not starting.done()
    assert starting.result().metrics_port == port


def test_killing_replicas_loses_no_job_and_ends_none_twice(cluster, postgres, daemon):
    specs = [spec(cell=0.04, speed=speed) for speed in (0.2, 0.25, 0.3, 0.35)]
    calm = [daemon.survival(analyse(daemon, each)) for each in specs]
    # The kills are far more frequent than any that a job could be blamed for.
    replicas = [cluster.add(*SHORT_LEASE, "--max-crashes", "50") for _ in range(3)]
    postgres.sql(
        cluster.url,
        """CREATE TABLE endings (id TEXT);
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN INSERT INTO endings VALUES (NEW.id); RETURN NULL; END';
        CREATE TRIGGER note AFTER UPDATE ON jobs FOR EACH ROW WHEN (NEW.state >= 3)
          EXECUTE FUNCTION note()""",
    )
    level_id = replicas[0].submit().level.id

    def create_all():
        dice, jobs = random.Random(2), []
        deadline = time.monotonic() + 300
        while len(jobs) < 200 and time.monotonic() < deadline:
            # A call to one that is being restarted fails, or finds its channel closed.
            with contextlib.suppress(grpc.RpcError, ValueError):
                order = specs[len(jobs) % 4], level_id
                jobs.append(dice.choice(replicas).create(*order, request_id=str(len(jobs))))
        return jobs

    def count(condition):
        return int(postgres.sql(cluster.url, f"SELECT count(*) FROM jobs WHERE {condition}"))

    dice = random.Random(1)
    with ThreadPoolExecutor() as threads:
        creating = threads.submit(create_all)
        for ended in range(10, 190, 15):
            wait_for(lambda ended=ended: count("state >= 3") >= ended, 120)
            dice.choice(replicas).restart(signal.SIGKILL)
        jobs = creating.result()
    assert len(jobs) == count("TRUE") == 200
    for index, job in enumerate(jobs):
        assert replicas[0].finish(job).state == analysis.JOB_STATE_SUCCEEDED
        assert replicas[index % 3].survival(job) == calm[index % 4]
    endings = collections.Counter(postgres.sql(cluster.url, "SELECT id FROM endings").split())
    assert endings == {job.id: 1 for job in jobs}
    assert count("crashes > 0") > 0


def test_a_job_that_keeps_killing_its_worker_fails_with_the_reason(cluster):
    front = cluster.add(*SHORT_LEASE, "--role", "queries")
    back = cluster.add(*SHORT_LEASE, "--role", "jobs")
    job = front.create(ENDLESS)
    for attempt in (1, 2, 3):
        wait_for(lambda attempt=attempt: front.get(job).attempts == attempt)
        back.restart(signal.SIGKILL)
    assert "died 3 times" in front.finish(job).failure.message


def test_a_frozen_workers_late_write_is_refused(cluster):
    frozen = cluster.add(*SHORT_LEASE)
    job = frozen.create(SLOW)
    wait_for(lambda: frozen.events("job_started"))
    frozen.freeze()
    try:
        other = cluster.add(*SHORT_LEASE)
        ended = other.finish(job)
    finally:
        frozen.process.send_signal(signal.SIGCONT)
    assert (ended.state, ended.attempts) == (analysis.JOB_STATE_SUCCEEDED, 2)
    assert wait_for(lambda: frozen.events("lease_lost"))[0]["job_id"] == job.id
    assert not frozen.events("job_ended")
    # If it was frozen while connecting, it takes the store for silent until it has asked again.
    assert once_available(lambda: frozen.get(job)) == ended
    assert frozen.metrics()["skulk_leases_lost_total"] == 1
    assert other.metrics()["skulk_jobs_recovered_total"] == 1


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_a_restart_of_postgres_loses_nothing(cluster, postgres, mode):
    one = cluster.add("--lease-seconds", "3", "--workers", "1")
    other = cluster.add("--lease-seconds", "3", "--role", "queries")
    calm = one.curves(analyse(one, SLOW))
    game = Game(other)
    token = play_unary(other, game, 1)[0].token
    running, queued = one.create(SLOW), one.create(spec())
    wait_for(lambda: one.get(running).progress > 0)
    postgres.stop(mode)
    try:
        outlasts_the_lease = time.monotonic() + 4
        while time.monotonic() < outlasts_the_lease:
            token = play_unary(other, game, 1, token)[0].token
            time.sleep(0.05)
        with refused("UNAVAILABLE", "store: "):
            other.get(running)
        assert other.metrics()["skulk_store_up"] == 0
    finally:
        postgres.start()
    assert other.finish(running).attempts == 1
    assert other.curves(running) == calm
    assert other.finish(queued).state == analysis.JOB_STATE_SUCCEEDED
    assert other.metrics()["skulk_store_up"] == 1


def test_a_frozen_postgres_holds_up_neither_matches_nor_metrics_nor_a_stop(cluster, postgres):
    cluster.url += "?connect_timeout=2"
    stays, leaves = cluster.add(), cluster.add()
    game = Game(stays, npcs=[])
    with postgres.frozen():
        leaves.process.terminate()
        assert stays.metrics()["skulk_store_up"] == 0
        for _ in range(100):
            with refused("UNAVAILABLE", "store: "):
                stays.matches.Tick(game.request(level_id="0" * 64), timeout=30)
        play_unary(stays, game, 1)
        assert leaves.process.wait(60) == 0
    wait_for(lambda: stays.metrics()["skulk_store_up"])
    analyse(stays, spec())


def test_a_lock_on_the_jobs_is_no_crash(cluster, postgres):
    front = cluster.add("--role", "queries", "--lease-seconds", "3")
    back = cluster.add("--role", "jobs", "--lease-seconds", "3")
    job = back.create(ENDLESS)
    back.await_running(job)
    time.sleep(3.5)
    postgres.sql(cluster.url, "BEGIN; LOCK TABLE jobs; SELECT pg_sleep(4); COMMIT")
    time.sleep(1)
    assert front.get(job).attempts == 1
    assert not front.events("job_recovered") + back.events("job_recovered")


def test_writes_that_the_store_refuses_are_counted_and_work_again(cluster, postgres):
    replica = cluster.add()
    name = cluster.url.rsplit("/", 1)[1]
    setting = f"ALTER DATABASE {name} SET default_transaction_read_only"
    postgres.sql(postgres.url(), f"{setting} = on")
    sessions = f"FROM pg_stat_activity WHERE datname = '{name}'"
    postgres.sql(postgres.url(), f"SELECT pg_terminate_backend(pid, 5000) {sessions}")
    with refused("UNAVAILABLE", "read-only"):
        replica.submit()
    assert replica.metrics()["skulk_store_errors_total"] == 1
    postgres.sql(postgres.url(), f"{setting} = off")
    assert once_available(replica.submit).created


def test_a_job_that_has_crashed_holds_up_no_work_on_request(start_daemon):
    daemon = start_daemon()
    job = daemon.create(ENDLESS)
    daemon.await_running(job)
    daemon.restart(signal.SIGKILL)
    daemon.await_running(job)
    skulk("seek", EXAMPLES / "warehouse.json", "--episodes", 1, "--server", daemon.address)
    assert daemon.get(job).state == analysis.JOB_STATE_RUNNING


class Player:
    """Resumes on the next replica whenever its stream ends."""

    def __init__(self, replicas):
        self.replicas = collections.deque(replicas)
        self.stream = Stream(self.replicas[0])
        self.token = b""
        self.resumed = 0

    def ask(self, request):
        request.token, self.token = self.token, b""
        reply = self.stream.ask(request)
        if not reply.closing:
            return reply
        assert reply.tick == request.tick - 1
        with refused("UNAVAILABLE", ""):
            next(self.stream.replies)
        self.stream.requests.put(None)
        self.replicas.rotate(-1)
        self.stream, self.token = Stream(self.replicas[0]), reply.token
        self.resumed += 1
        return self.ask(request)


def test_a_rolling_restart_changes_no_move(cluster):
    replicas = [cluster.add(), cluster.add()]
    calm = [reply.moves for reply in play_unary(replicas[0], Game(replicas[0]), 30)]
    game, player, moves = Game(replicas[0]), Player(replicas), []
    for tick in range(30):
        if tick in (4, 12, 20):
            leaving = player.replicas[0]
            leaving.process.terminate()
            assert leaving.process.wait(30) == 0
        moves.append(game.follow(player.ask(game.request())).moves)
        if tick in (4, 12, 20):
            leaving.restart(signal.SIGTERM)
    player.stream.close()
    assert player.resumed == 3
    assert moves == calm


def test_streams_are_shed_at_jittered_ages(cluster):
    replica = cluster.add("--stream-seconds", "2")
    game = Game(replica, npcs=[])

    def play_until_shed(request):
        stream = Stream(replica)
        stream.ask(request)
        assert next(stream.replies).token
        # A retired connection may close before its last stream's message is sent.
        with refused("UNAVAILABLE", ""):
            next(stream.replies)
        stream.requests.put(None)

    # All read at once, for gRPC drops what is unread when that connection closes.
    with ThreadPoolExecutor(12) as threads:
        list(threads.map(play_until_shed, [game.request(time=0, events=[])] * 12))

    def ages():
        ended = [e["seconds"] for e in replica.events("rpc_ended") if "its age" in e["error"]]
        return len(ended) == 12 and ended

    assert min(wait_for(ages)) >= 1.6
    assert max(ages()) - min(ages()) > 0.1
    assert replica.metrics()["skulk_tick_streams_shed_total"] == 12


def test_a_draining_replica_is_not_ready_but_goes_on_serving(start_daemon):
    daemon = start_daemon("--health", "127.0.0.1:0", "--drain-seconds", "3")
    health = f"127.0.0.1:{daemon.events('listening')[0]['health_port']}"
    skulkd("probe", health)
    daemon.process.terminate()
    wait_for(lambda: daemon.events("stopping"))
    assert "not serving" in skulkd("probe", health, status=1).stderr
    check = daemon.channel.unary_unary("/grpc.health.v1.Health/Check")
    assert check(b"\x0a\x08liveness") == b"\x08\x01"
    assert daemon.submit().created

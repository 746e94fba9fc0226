"""Restarts, crashes, health, metrics and logs."""

import json
import os
import signal
import subprocess

import grpc
import pytest
from harness import ENDLESS, PROGRAMS, refused, spec, wait_for
from skulk.v1 import analysis_pb2 as analysis

# Long enough to be caught running.
SLOW = spec(cell=0.02, speed=0.01)


def test_an_acknowledged_job_finishes_after_kill_9(start_daemon):
    daemon = start_daemon("--workers", "1")
    calm = daemon.finish(daemon.create(SLOW))
    running, queued = daemon.create(SLOW), daemon.create(spec())
    daemon.await_running(running)
    daemon.restart(signal.SIGKILL)
    assert daemon.finish(running).attempts == 2
    assert daemon.curves(running) == daemon.curves(calm)
    assert daemon.finish(queued).state == analysis.JOB_STATE_SUCCEEDED


def test_a_job_fails_at_its_third_crash_and_takes_no_other_with_it(daemon):
    killer, bystander = daemon.create(ENDLESS), daemon.create(SLOW)
    daemon.await_running(bystander)
    for _ in range(3):
        daemon.await_running(killer)
        daemon.restart(signal.SIGKILL)
    failed = daemon.get(killer)
    assert (failed.state, failed.attempts) == (analysis.JOB_STATE_FAILED, 3)
    assert "died 3 times" in failed.failure.message
    assert daemon.finish(bystander).state == analysis.JOB_STATE_SUCCEEDED


def test_graceful_stops_end_watches_and_count_no_crash(daemon):
    job = daemon.create(ENDLESS)
    for _ in range(3):
        daemon.await_running(job)
        updates = daemon.watch(job)
        next(updates)
        daemon.process.terminate()
        with refused("UNAVAILABLE", "the server is stopping"):
            list(updates)
        assert daemon.stop() == 0
        daemon.start()
    daemon.await_running(job)
    assert daemon.get(job).attempts == 4


def test_health_and_reflection(daemon):
    check = daemon.channel.unary_unary("/grpc.health.v1.Health/Check")
    serving = b"\x08\x01"
    assert check(b"") == check(b"\x0a\x15skulk.v1.LevelService") == serving
    reflect = daemon.channel.stream_stream(
        "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
    )
    list_services, find_symbol = b"\x3a\x00", b"\x22\x18skulk.v1.AnalysisService"
    services, descriptors = reflect(iter([list_services, find_symbol]))
    assert b"skulk.v1.VisibilityService" in services
    assert b"CreateAnalysisRequest" in descriptors


def test_metrics_and_logs(start_daemon):
    daemon = start_daemon("--workers", "1")
    name = 'a "name"\nover two lines'
    daemon.submit(name=name)
    done = daemon.finish(daemon.create(spec()))
    daemon.await_running(daemon.create(ENDLESS))
    daemon.create(spec())
    with refused("INVALID_ARGUMENT", "cell_size"):
        daemon.create(spec(cell_size=0))
    with pytest.raises(grpc.RpcError):
        daemon.channel.unary_unary("/skulk.v1.Invented/Method")(b"")

    wait_for(lambda: daemon.metrics()['skulk_job_wait_seconds_count{kind="analysis"}'] == 2)
    wait_for(lambda: daemon.metrics()["skulk_workers_busy"] == 1)
    metrics = daemon.metrics()
    create = 'method="skulk.v1.AnalysisService/CreateAnalysis"'
    expected = {
        f'skulk_rpcs_total{{code="OK",{create}}}': 3,
        f'skulk_rpcs_total{{code="INVALID_ARGUMENT",{create}}}': 1,
        f"skulk_rpc_duration_seconds_count{{{create}}}": 4,
        "skulk_queue_depth": 1,
        "skulk_workers_busy": 1,
        'skulk_job_run_seconds_count{kind="analysis"}': 1,
        'skulk_jobs_total{kind="analysis",state="succeeded"}': 1,
        'skulk_cache_misses_total{kind="level"}': 1,
    }
    assert {key: metrics[key] for key in expected} == expected
    for key in (
        "queue_oldest_age_seconds",
        'cache_hits_total{kind="level"}',
        'cache_bytes{kind="level"}',
    ):
        assert metrics[f"skulk_{key}"] > 0
    assert not any("Invented" in key for key in metrics)

    assert daemon.events("level_stored")[0]["name"] == name
    assert daemon.events("job_ended")[0]["job_id"] == done.id


def test_it_needs_no_store_named(tmp_path):
    command = [PROGRAMS / "skulkd", "--listen", "127.0.0.1:0", "--metrics", "off"]
    with subprocess.Popen(command, env={"HOME": tmp_path}, stderr=subprocess.PIPE) as process:
        listening = json.loads(process.stderr.readline())
        process.terminate()
    assert listening["store"] == str(tmp_path / ".local/state/skulk/skulk.db")


def test_it_will_not_share_a_port_or_a_store(daemon):
    free = {"--listen": "127.0.0.1:0", "--metrics": "off", "--store": ":memory:"}
    for flag, taken, text in [
        ("--listen", daemon.address, "cannot listen"),
        ("--metrics", f"127.0.0.1:{daemon.metrics_port}", "cannot serve metrics"),
        ("--store", daemon.store, "another Skulk"),
    ]:
        flags = [word for pair in {**free, flag: taken}.items() for word in pair]
        done = subprocess.run([PROGRAMS / "skulkd", *flags], capture_output=True, timeout=30)
        assert done.returncode == 1
        assert text in json.loads(done.stderr.splitlines()[-1])["error"]


def test_the_limit_on_ticks_follows_the_cores_that_it_may_use(start_daemon):
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        daemon = start_daemon()
    finally:
        os.sched_setaffinity(0, allowed)
    assert daemon.metrics()['skulk_calls_limit{lane="ticks"}'] == 32

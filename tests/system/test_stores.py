"""Both stores: conformance, copying, backups and full disks."""

import contextlib
import os
import random
import signal
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import (
    ENDLESS,
    PROGRAMS,
    Daemon,
    line,
    refused,
    skulk,
    skulk_json,
    skulkd,
    spec,
    wait_for,
)
from postgres import hand_over
from results import SHELTER, analyse
from skulk.v1 import analysis_pb2 as analysis
from skulk.v1.common_pb2 import Polyline
from stored import everything_in, furnish


def test_both_stores_pass_one_suite(postgres):
    environment = {"SKULK_TEST_POSTGRES": postgres.new_database()}
    command = [PROGRAMS / "server_test", "--gtest_filter=Each/*"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    passed = [row for row in done.stdout.splitlines() if row.startswith("[       OK ]")]
    counts = [sum(kind in row for row in passed) for kind in ("/SQLite", "/PostgreSQL")]
    assert counts[0] == counts[1] > 15


def test_a_sqlite_store_is_copied_whole(daemon, postgres, cluster, tmp_path):
    furnish(daemon, tmp_path)
    before = everything_in(daemon, tmp_path)
    assert "another Skulk" in skulkd("copy-store", daemon.store, cluster.url, status=1).stderr
    daemon.stop()
    assert "1 levels, 1 models, 2 jobs" in skulkd("copy-store", daemon.store, cluster.url).stdout
    assert "give an empty one" in skulkd("copy-store", daemon.store, cluster.url, status=1).stderr
    assert "no such file" in skulkd("copy-store", tmp_path / "x.db", cluster.url, status=1).stderr
    replica = cluster.add()
    assert everything_in(replica, tmp_path) == before
    newest = analyse(replica, spec())
    assert replica.jobs()[0].id == newest.id


def test_a_backup_of_sqlite_opens_whole(daemon, tmp_path):
    furnish(daemon, tmp_path)
    before = everything_in(daemon, tmp_path)
    running = daemon.create(ENDLESS, before["level"]["levels"][0]["id"])
    daemon.await_running(running)
    # The shell's .backup command does the same.
    with (
        contextlib.closing(sqlite3.connect(daemon.store)) as live,
        contextlib.closing(sqlite3.connect(tmp_path / "backup.db")) as backup,
    ):
        live.backup(backup)
    daemon.stop()
    daemon.store = tmp_path / "backup.db"
    daemon.start()
    wait_for(lambda: daemon.get(running).attempts == 2)
    skulk("job", "delete", running.id, "--server", daemon.address)
    assert everything_in(daemon, tmp_path) == before


def test_a_backup_of_postgres_opens_whole(postgres, cluster, tmp_path):
    replica = cluster.add("--lease-seconds", "1")
    furnish(replica, tmp_path)
    before = everything_in(replica, tmp_path)
    running = replica.create(ENDLESS, before["level"]["levels"][0]["id"])
    replica.await_running(running)
    postgres.run("pg_dump", "--format=custom", "--file=skulk.dump", cluster.url)
    replica.stop()
    replica.store = postgres.new_database()
    postgres.run(
        "pg_restore", "--single-transaction", "--no-owner", "-d", replica.store, "skulk.dump"
    )
    replica.start()
    wait_for(lambda: replica.get(running).attempts == 2)
    skulk("job", "delete", running.id, "--server", replica.address)
    assert everything_in(replica, tmp_path) == before
    assert analyse(replica, spec()).id == replica.jobs()[0].id


@contextlib.contextmanager
def small_disk(mebibytes):
    with tempfile.TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={mebibytes}m", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode != 0:
            pytest.skip("mounting a small disk takes root")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk):
    free = os.statvfs(disk)
    (disk / "ballast").write_bytes(bytes(free.f_bavail * free.f_frsize))


def scribble(seed):
    """A level that compresses badly."""
    dice = random.Random(seed)
    route = line(*((dice.uniform(1, 9), dice.uniform(1, 9)) for _ in range(20_000)))
    return {"floors": SHELTER["floors"], "routes": {"long": Polyline(**route)}}


def survive_a_full_disk(daemon, disk):
    kept = analyse(daemon, spec())
    curves = daemon.curves(kept)
    large = spec(cell=0.005, speed=0.5)
    blocker, doomed = daemon.create(ENDLESS), daemon.create(large)
    daemon.await_running(blocker)
    fill(disk)
    with refused("RESOURCE_EXHAUSTED", "disk is full"):
        daemon.submit(scribble(1))
    assert daemon.curves(kept) == curves
    assert len(skulk_json("level", "list", "--server", daemon.address)["levels"]) == 1
    (disk / "ballast").unlink()
    assert daemon.submit(scribble(1)).created
    daemon.analyses.CancelAnalysis(analysis.CancelAnalysisRequest(id=blocker.id))
    daemon.await_running(doomed)
    fill(disk)
    wait_for(lambda: daemon.events("store_failed"), 120)
    (disk / "ballast").unlink()
    assert "disk is full" in daemon.finish(doomed).failure.message
    assert analyse(daemon, large).summary.starts > 0


def test_sqlite_survives_a_full_disk(tmp_path):
    with small_disk(16) as disk:
        daemon = Daemon(tmp_path, "--workers", "1", store=disk / "skulk.db")
        try:
            survive_a_full_disk(daemon, disk)
        finally:
            assert daemon.stop() == 0
        with contextlib.closing(sqlite3.connect(daemon.store)) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_postgres_survives_a_full_disk(postgres, cluster):
    with small_disk(32) as disk:
        (disk / "tables").mkdir()
        hand_over(disk / "tables")
        postgres.sql(postgres.url(), f"CREATE TABLESPACE small LOCATION '{disk}/tables'")
        cluster.url = postgres.new_database("TABLESPACE small")
        replica = cluster.add("--workers", "1")
        try:
            survive_a_full_disk(replica, disk)
            postgres.run("pg_amcheck", "--install-missing", "--heapallindexed", cluster.url)
        finally:
            replica.stop()
            postgres.sql(postgres.url(), f"DROP DATABASE {cluster.url.rsplit('/')[-1]} (FORCE)")
            postgres.sql(postgres.url(), "DROP TABLESPACE small")


def test_old_results_go_unless_a_pin_names_them(start_daemon):
    daemon = start_daemon()
    named = analyse(daemon, spec())
    skulk("level", "pin", named.level_id, "--analysis", named.id, "--server", daemon.address)
    daemon.flags = ("--keep-days", str(3 / 86_400))
    daemon.restart(signal.SIGTERM)
    old, running = analyse(daemon, spec()), daemon.create(ENDLESS)
    assert wait_for(lambda: daemon.events("job_expired"))[0]["job_id"] == old.id
    assert {job.id for job in daemon.jobs()} == {named.id, running.id}

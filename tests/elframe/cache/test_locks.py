"""Entries on file systems that have no locks, and pruning."""

import errno
import json
import os
import threading
import time

import pytest

import elframe
from elframe.cache import locks
from elframe.cache.entries import Cache

fcntl = pytest.importorskip("fcntl")


@pytest.fixture(params=[errno.ENOSYS, errno.ENOLCK])
def lockless(request, monkeypatch):
    def refuse(*arguments):
        raise OSError(request.param, os.strerror(request.param))

    monkeypatch.setattr(fcntl, "flock", refuse)


def test_a_run_waits_for_nobody_where_there_are_no_locks(lockless, listener):
    for _ in range(2):
        elframe.run(env="toy", solver="guess", games=2, progress=listener)
    assert not any("Waiting" in note for note in listener.notes)
    assert elframe.prune_cache(0) and not elframe.list_cache()


def test_a_lease_lasts_as_long_as_its_holder(lockless, tmp_path, listener, monkeypatch):
    monkeypatch.setattr(locks, "LEASE_SECONDS", 1)
    workshop, found = Cache(tmp_path, progress=listener), []

    def second():
        with workshop.bench("part") as folder:
            found.append((folder / "weights").read_text())

    with workshop.bench("part") as folder:
        os.utime(lease := folder / ".lock-lease", (0, 0))
        while not lease.stat().st_mtime:
            time.sleep(0.01)
        (thread := threading.Thread(target=second)).start()
        while thread.is_alive() and not listener.notes:
            thread.join(0.01)
        (folder / "weights").write_text("whole")
    thread.join()
    assert found == ["whole"]


def test_the_lease_of_a_dead_machine_is_broken(lockless, tmp_path, listener):
    workshop = Cache(tmp_path, progress=listener)
    with workshop.bench("part") as folder:
        (folder / "weights").write_text("whole")
    (lease := folder / ".lock-lease").write_text("1\nanother-machine\n")
    os.utime(lease, (0, time.time() - 2 * locks.LEASE_SECONDS))
    with workshop.bench("part") as folder:
        assert (folder / "weights").exists()
    assert listener.notes == []


def test_pruning_spares_what_is_recent_or_in_use(cli, home):
    elframe.run(env="toy", solver="guess", games=2)
    kinds = json.loads(cli("cache", "--json").stdout)["kinds"]
    assert kinds["games"]["bytes"] > 0
    os.utime(next(home.glob("cache/benchmarks/games-*")), (0, 0))
    assert list(json.loads(cli("cache", "prune", "--json").stdout)["kinds"]) == ["games"]
    with Cache(home / "cache/parts/mine").bench("part"):
        elframe.prune_cache(0)
    assert [entry.kind for entry in elframe.list_cache()] == ["part"]
    assert len(elframe.list_runs()) == 1

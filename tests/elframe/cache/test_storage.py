"""The cache and the run store."""

import threading

import pytest

import elframe
from elframe import Config, ElframeError, Model, Problem
from elframe.cache.entries import Cache
from elframe.experiment.provenance import provenance
from elframe.files import atomic_write
from elframe.sweep.executor import _stored


def key(**settings):
    model = Model(Config(**{"env": "toy", "solver": "guess"} | settings))
    return provenance(model.plan, model.problem).key_without()


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_write_goes_through_a_link(tmp_path):
    (link := tmp_path / "latest").symlink_to(target := tmp_path / "file")
    with atomic_write(link) as file:
        file.write(b"new")
    assert link.is_symlink() and target.read_text() == "new"


def test_a_second_run_waits_for_the_first(tmp_path, listener):
    workshop, found = Cache(tmp_path, progress=listener), []

    def second():
        with workshop.bench("part") as folder:
            found.append((folder / "weights").read_text())

    with workshop.bench("part") as folder:
        (thread := threading.Thread(target=second)).start()
        while thread.is_alive() and not listener.notes:
            thread.join(0.01)
        (folder / "weights").write_text("whole")
    thread.join()
    assert found == ["whole"]


def test_the_training_set_is_kept_and_rebuilt_if_damaged(toy, home):
    assert Problem(Config(env="toy")).training.fingerprint == toy.training.fingerprint
    again = Problem(Config(env="toy", games=3, solver="guess"))
    assert again.training.fingerprint == toy.training.fingerprint
    assert "semantics" not in vars(again)
    [file] = home.glob("cache/benchmarks/training-*/training.npz")
    file.write_bytes(file.read_bytes()[:500])
    assert Problem(Config(env="toy")).training.fingerprint == toy.training.fingerprint


def test_whatever_decides_a_result_changes_its_key():
    changes = [{}, {"seed": 1}, {"benchmark_seed": 1}, {"rules": 9}, {"observations": 9}]
    changes.append({"options": {"env.length": 5}})
    trainings = {Problem(Config(env="toy", **change)).training.fingerprint for change in changes}
    assert len(trainings) == len(changes) - 1  # Either seed gives the same benchmark.
    changes += [{"games": 9}, {"scramble": True}, {"options": {"solver.noise": 0.1}}]
    assert len({key(**change) for change in changes}) == len(changes)
    assert key(options={"solver.noise": "0"}, benchmark_seed=0) == key()


def test_a_change_of_source_changes_the_key(install_plugin):
    source = "from elframe import *\n@hookimpl\ndef elframe_solvers():\n"
    install_plugin("edited", source + "    return [SolverSpec('mine', '', 'edited:Mine')]\n")
    before = key(solver="mine")
    with open(__import__("edited").__file__, "a") as file:  # noqa: PTH123
        file.write("WIDTH = 2\n")
    assert key(solver="mine") != before


def test_runs_are_listed_found_and_removed():
    first, second = (elframe.run(env="toy", solver="guess", games=2) for _ in range(2))
    assert [run.id for run in elframe.list_runs()] == [first.id, second.id]
    assert elframe.find_run(first.id[:7]).summary == first.summary
    with pytest.raises(ElframeError, match="no run 'absent'"):
        elframe.remove_runs(first.id, "absent")
    with pytest.raises(ElframeError, match="no run ''"):
        elframe.remove_runs("")
    assert elframe.remove_runs(first.id) == [first.id]
    assert [run.id for run in elframe.list_runs()] == [second.id]


def test_a_damaged_run_or_one_of_another_format_is_reported(monkeypatch, listener):
    damaged, _ = (elframe.run(env="toy", solver="guess", games=2) for _ in range(2))
    damaged.path.write_bytes(b"PK")
    assert len(elframe.list_runs(progress=listener)) == 1
    assert "is damaged" in listener.notes[0]
    assert elframe.remove_runs(damaged.id) == [damaged.id]
    monkeypatch.setattr("elframe.evaluation.runs.FORMAT", 1)
    assert elframe.list_runs(progress=listener) == []
    assert "is a run of format 2" in listener.notes[1]


def test_no_bad_byte_in_a_stored_run_blocks_a_sweep_or_reaches_its_table(listener):
    run = elframe.run(env="toy", solver="guess", games=1)
    cells = {run.record.key: Model(Config(env="toy", solver="guess")).plan}
    whole, expected = run.path.read_bytes(), (run.summary, run.scores, run.games)
    for place in range(0, len(whole), 7):
        run.path.write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        listener.notes.clear()
        if kept := _stored(cells, listener):
            assert (kept[0].summary, kept[0].scores, kept[0].games) == expected
        else:
            [note] = listener.notes
            assert str(run.path) in note and f"elframe runs remove {run.id}" in note


def test_half_a_file_is_not_vouched_for(tmp_path):
    with pytest.raises(KeyboardInterrupt), Cache(tmp_path).bench("part") as folder:
        (folder / "weights").write_text("ha")
        raise KeyboardInterrupt
    with Cache(tmp_path).bench("part") as folder:
        assert not (folder / "weights").exists()


def test_what_was_written_atomically_outlives_an_interruption(tmp_path):
    with pytest.raises(KeyboardInterrupt), Cache(tmp_path).bench("part") as folder:
        with atomic_write(folder / "checkpoint") as file:
            file.write(b"whole")
        raise KeyboardInterrupt
    with Cache(tmp_path).bench("part") as folder:
        assert (folder / "checkpoint").exists()

"""No edit or damage leaves a stale result, and nothing else costs any new work."""

import os
import random
import shutil
import subprocess
import sys

import pytest

import elframe


@pytest.mark.parametrize("lab", ["site", "site-packages"], indirect=True)
def test_every_input_counts_wherever_the_plugin_is_installed(lab):
    # What is imported from among the libraries by a computed name is taken for one.
    libraries = ("site/computed_helper.py",) if lab.site.name == "site-packages" else ()
    before = lab.anew(lab.compare)
    lab.trace()
    assert (lab.anew(lab.compare), lab.trace()) == (before, [])
    for name in (name for name in lab.inputs if name not in libraries):
        lab.edit(name)
        after = lab.anew(lab.compare)
        assert after != before, name
        if "dice" in name or "faces" in name:
            assert after == lab.truth(), name
        before = after
    assert before == lab.truth()


def test_a_file_that_only_training_read_counts_for_a_run_that_did_not_train(lab):
    lab.anew(lambda: lab.run(games=3))
    lab.anew(lab.run)
    lab.edit("site/fit.txt")
    assert lab.anew(lab.compare) == lab.truth()


def test_a_new_file_in_a_folder_that_is_listed_counts(lab):
    lab.anew(lab.run)
    lab.path("site/tables/second.txt").write_text("7")
    assert lab.anew(lab.compare)[2] == {"sum": 7}


def test_a_relative_path_means_another_file_in_another_folder(lab, monkeypatch):
    lab.anew(lab.run)
    monkeypatch.chdir(shutil.copytree(lab.root / "work", lab.root / "other"))
    (lab.root / "other/relative.txt").write_text("7")
    assert lab.anew(lab.compare)[2] == {"sum": 7}


@pytest.mark.parametrize("helper", ["computed_helper", "far_helper"])
def test_a_helper_counts_even_if_the_user_imported_it_first(lab, helper):
    def run():
        sys.path.append(str(lab.site / "elsewhere"))
        __import__(helper)
        return lab.run()

    lab.anew(run)
    lab.edit(next(name for name in lab.inputs if helper in name))
    assert lab.anew(lab.compare)[2] == {"sum": 1}


@pytest.mark.parametrize("name", ["site/plain_helper.py", "site/fit.txt", "site/dice.txt"])
def test_old_and_new_do_not_share_a_row(lab, name):
    lab.anew(lab.run)
    lab.edit(name)
    lab.anew(lambda: lab.run(seed=1))
    assert len(elframe.compare(runs=elframe.list_runs()).rows) == 2
    rows = lab.anew(lambda: lab.compare(seeds=2) and elframe.compare(runs=elframe.list_runs()).rows)
    assert sorted(len(row.runs) for row in rows) == [1, 2]


@pytest.mark.parametrize(
    "name",
    [
        "site/dice_helper.py",
        "site/lab_sum/inner.py",
        "site/computed_helper.py",
        "site/elsewhere/far_helper.py",
        "site/import.txt",
        "LAB_EARLY",
    ],
)
def test_old_code_in_a_live_process_leaves_nothing_to_the_new(lab, name):
    def live():
        lab.run(games=2, rules=3)
        lab.edit(name)
        lab.run()

    lab.anew(live)
    if name == "LAB_EARLY":
        lab.edit(name)
    assert lab.anew(lab.compare) == lab.truth()


@pytest.mark.parametrize("name", ["site/build.txt", "site/fit.txt", "named/inner.txt", "LAB_LATE"])
def test_a_live_process_sees_what_it_reads_again(lab, name):
    def live():
        lab.run()
        lab.edit(name)
        edited = lab.run(), lab.run(), lab.trace()
        return edited[0][2], lab.run()[2], "trained" in lab.trace()

    assert lab.anew(live) == ({"sum": 1}, {"sum": 1}, False)


def test_a_sweep_after_an_edit_in_the_same_process_runs_the_new_code(lab):
    def live():
        lab.run()
        lab.edit("site/plain_helper.py")
        return lab.compare()

    assert lab.anew(live, real_cells=True)[2] == {"sum": 1}


@pytest.mark.parametrize("name", [None, "site/solve.txt", "site/plain_helper.py"])
def test_a_killed_run_resumes_unless_something_was_edited(lab, name):
    (lab.root / "kill").touch()
    assert lab.anew(lab.run) is None
    (lab.root / "kill").unlink()
    lab.trace()
    if name:
        lab.edit(name)
    result = lab.anew(lab.run)
    assert lab.trace().count("solved") == (4 if name else 2)
    assert result == lab.truth()


def test_what_decides_nothing_costs_nothing(lab, home, monkeypatch):
    lab.anew(lab.run)
    assert "trained" in lab.trace()
    for path in [path for path in lab.root.rglob("*") if path.is_file()]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    for folder in [path for root in (lab.root, home) for path in root.rglob("*") if path.is_dir()]:
        for stray in (".DS_Store", "inner.py~", "inner.py.orig", "#inner.py#", "Thumbs.db"):
            (folder / stray).write_text("stray")
    lab.path("site/unrelated.py").write_text("N = 1")
    monkeypatch.chdir(shutil.copytree(lab.root / "work", lab.root / "other"))
    monkeypatch.setenv("UNRELATED", "1")
    lab.anew(lab.compare)
    assert lab.trace() == []

    def live():
        lab.run()
        os.utime(lab.path("site/plain_helper.py"))
        # A plugin's package may hold the script that runs it.
        sys.modules["lab_sum"].drive(lambda: [lab.compare(games=3), lab.run(games=2)])

    lab.anew(live)
    assert "trained" not in lab.trace()


def test_an_edit_to_the_environment_that_keeps_its_data_costs_no_training(lab):
    lab.anew(lab.run)
    lab.trace()
    with lab.path("site/lab_dice/__init__.py").open("a") as file:
        file.write("# The same.\n")
    lab.anew(lab.run)
    assert "trained" not in lab.trace()


def damage(path, others, chance):
    content = path.read_bytes()
    place = chance.randrange(len(content) or 1)
    flipped = bytes(byte ^ 1 << chance.randrange(8) for byte in content[place : place + 1])
    damaged = [
        content[:place] + flipped + content[place + 1 :],
        content[:place].ljust(len(content), b"\0"),
        content[:place],
        chance.choice(others).read_bytes(),
        None,
    ]
    if (new := chance.choice(damaged)) is None:
        path.unlink()
    else:
        path.write_bytes(new)


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edit_or_damage_a_run_equals_one_from_an_empty_home(lab, home, seed):
    chance, truth = random.Random(seed), lab.anew(lab.run)
    for step in range(8):
        if killed := chance.random() < 0.3:
            (lab.root / "kill").touch()
            lab.anew(lab.run)
            (lab.root / "kill").unlink()
        if edited := chance.random() < 0.5 and chance.choice(lab.inputs):
            lab.edit(edited)
            truth = lab.truth()
        for _ in range(chance.randrange(6)):
            files = sorted(path for path in home.rglob("*") if path.is_file())
            damage(chance.choice(files), files, chance)
        assert lab.anew(chance.choice([lab.run, lab.compare])) == truth, (step, killed, edited)


@pytest.mark.parametrize(("source", "trusted"), [("N = 1", True), ("open(__file__)", False)])
def test_a_helper_that_may_have_read_unwatched_is_kept_apart(tmp_path, source, trusted):
    (tmp_path / "early.py").write_text(source)
    script = "import early; from elframe.cache.code import Code as C; "
    script += "print(C.of(['early']) == C.on_disk(['early']))"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.strip() == str(trusted)

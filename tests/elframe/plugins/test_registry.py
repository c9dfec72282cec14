"""Discovery, with plugins that are really installed."""

import pytest

import elframe
from elframe import ElframeError
from elframe.plugins.registry import registry


def test_a_problem_outlives_a_new_look_for_plugins(toy):
    problem = elframe.Problem(elframe.Config(env="toy"))
    registry.cache_clear()
    assert problem.training.fingerprint == toy.training.fingerprint


def test_every_public_name_can_be_imported():
    assert [name for name in elframe.__all__ if not hasattr(elframe, name)] == []


def offering(spec):
    return f"from elframe import *\n@hookimpl\ndef elframe_solvers():\n    return [{spec}]\n"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import absent_library", "No module named 'absent_library'"),
        ("def oops(:", "SyntaxError"),
        ("raise SystemExit(1)", "SystemExit"),
        (offering("1 / 0"), "ZeroDivisionError"),
        (offering("'a name'"), "elframe_solvers must return SolverSpec"),
        (offering("").replace("elframe_solvers", "elframe_solver"), "unknown hook"),
        (offering("SolverSpec('odd', '', 'a:b', options=int)"), "not an attrs"),
    ],
)
def test_a_broken_plugin_is_reported_and_the_rest_work(install_plugin, source, reason):
    install_plugin("faulty", source)
    [failure] = [f for f in elframe.list_plugins()["failed"] if f["package"] == "faulty"]
    assert reason in failure["reason"]
    assert elframe.tag("first is red", ["rggg"], env="toy") == [True]


@pytest.mark.parametrize("target", ["absent_library:Solver", "faulty:absent", "math:sqrt"])
def test_a_target_that_fails_names_its_package(install_plugin, target):
    install_plugin("faulty", offering(f"SolverSpec('late', '', {target!r})"))
    with pytest.raises(ElframeError, match="solver 'late' of the package faulty failed to load"):
        elframe.run(env="toy", solver="late", games=1)


def test_a_clash_names_both_packages_and_spares_other_names(install_plugin):
    install_plugin("rival", offering("SolverSpec('guess', '', 'rival:Guess')"))
    with pytest.raises(ElframeError, match="elframe_toy and rival both offer the solver 'guess'"):
        elframe.run(env="toy", solver="guess")
    listed = elframe.list_plugins()
    assert "guess" in [failure["plugin"] for failure in listed["failed"]]
    assert "recall" in [solver["name"] for solver in listed["solvers"]]


@pytest.mark.parametrize(
    ("setting", "typed", "meant"),
    [
        ("env", "tooy", "toy"),
        ("solver", "recal", "recall"),
        ("interpreter", "exakt", "exact"),
        ("interpreter", "borowed", "borrowed"),
    ],
)
def test_an_unknown_name_suggests_the_nearest(setting, typed, meant):
    with pytest.raises(ElframeError, match=f"Did you mean '{meant}'"):
        elframe.run(**{"env": "toy", "solver": "recall", setting: typed})

import json

import pytest

import elframe
from elframe import Diagnosis, FitReport
from elframe_cli.report import write_report

TOY = {"env": "toy", "games": 6}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"generator": "recaller", "interpreter": "exact"}, "never conjectured"),
        ({"solver": "exhaustive", "interpreter": "exact", "board": 2}, "lost to a rival"),
        ({"solver": "exhaustive", "interpreter": "parity"}, "misread"),
        ({"solver": "guess"}, "wrong tags"),
    ],
)
def test_each_failure_has_its_cause(parts, settings, cause):
    found = Diagnosis.of(elframe.run(**settings, **TOY))
    assert found.failures == {cause: 6}
    assert sum(counts[cause] for counts in found.by_kind.values()) == 6


def test_the_command_and_the_report_show_how_training_went(parts, cli, tmp_path):
    class Reporting(parts.Parity):
        def report(self):
            return FitReport(choices={"shape": "round"}, losses={"reading": [(1, 0.9), (50, 0.1)]})

    run = elframe.run(generator="lister", interpreter=Reporting, **TOY)
    found = json.loads(cli("runs", "diagnose", run.id, "--json").stdout)
    assert 0.3 < found["training_accuracy"] < 0.7
    write_report(elframe.compare(runs=run), tmp_path / "report.html")
    for shown in (cli("runs", "diagnose", run.id).stdout, (tmp_path / "report.html").read_text()):
        assert all(text in shown for text in ("Failures: 6 of 6", "round", "reading", "█▁"))

"""The published benchmarks' commands, on small files of our own in their formats."""

import importlib
import pickle
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import elframe
from elframe import sparse
from elframe_regex.synthesis import generator

SCRIPTS = Path(__file__).parents[2] / "benchmarks" / "outside"


@pytest.fixture
def script(monkeypatch):
    """`script(name)` imports one. Few rules and elements make classes quick to find."""
    monkeypatch.syspath_prepend(SCRIPTS)
    monkeypatch.setattr(sparse, "MAX_SPARSE_RULES", 50)
    monkeypatch.setattr("elframe.semantics.MAX_RULES", 300)
    monkeypatch.setattr("elframe.semantics.MAX_ELEMENTS", 500)
    yield importlib.import_module
    for path in SCRIPTS.glob("*.py"):
        sys.modules.pop(path.stem, None)


def game(number):
    """ReSyn's answer is too wide, and has a space in it."""
    return {
        "source": "structured",
        "positive_strings": ["AB 123", "XK 907", "QT 455", f"MZ {number:03}"],
        "negative_strings": ["AB123", "A 123"],
        "valid_positive_strings": ["HD 762", "RW 340"],
        "valid_negative_strings": ["HD 76", "RW340"],
        "regex": r"[A-Z]{2} \d+",
        "mcc": 3**-0.5,
        "example_match": False,
    }


@pytest.fixture
def download(tmp_path):
    path = tmp_path / "set2regex_resyn.pkl"
    path.write_bytes(pickle.dumps({number: game(number) for number in range(48)}))
    return path


def test_resyn_resumes_and_is_paired_with_the_logs(script, download, capsys, monkeypatch):
    main, synthesise, boards = script("resyn").main, generator.synthesise, []

    def interrupted(*board):
        boards.append(board)
        if len(boards) == 35:
            raise KeyboardInterrupt
        return synthesise(*board)

    monkeypatch.setattr(generator, "synthesise", interrupted)
    with pytest.raises(SystemExit, match="Interrupted"):
        main([str(download)])
    main([str(download)])
    out, err = capsys.readouterr()
    assert "Resuming with the 32 answers" in err
    assert "| elframe | 1.000 / 1.000 |" in out
    assert "| ReSyn, as logged | 0.000 / 0.577 |\n| ReSyn | 0.000 / 0.577 |" in out
    assert "| structured | 36 | 36 | 0 | +0.423 [+0.423, +0.423] |" in out
    solved = len(boards)
    main([str(download)])
    assert len(boards) == solved


def test_the_tuning_part_is_the_same_in_a_file_of_even_games(script, download):
    read_games = script("resyn_data").read_games
    whole = read_games(download, "tuning")
    download.write_bytes(pickle.dumps({number: game(number) for number in range(0, 48, 2)}))
    assert read_games(download, "tuning") == whole


@pytest.mark.parametrize(
    ("content", "complaint"), [(Fraction(1, 2), "only plain data"), ({0: {}}, "is not like")]
)
def test_another_pickle_is_refused(script, download, content, complaint):
    download.write_bytes(pickle.dumps(content))
    with pytest.raises(SystemExit, match=complaint):
        script("resyn").main([str(download)])


SETS = [
    [("circle", "blue"), ("circle", "green")],
    [("triangle", "blue"), ("rectangle", "yellow"), ("rectangle", "blue")],
    [("triangle", "green"), ("circle", "blue")],
]


@pytest.fixture
def concepts(tmp_path):
    """The concept `blue`, which three people in four get right."""
    lines, answers = ["(lambda (x) (blue? x))"], []
    for number, objects in enumerate(SETS, start=1):
        tags = " ".join("#t" if colour == "blue" else "#f" for _, colour in objects)
        lines.append("\t".join([f"({tags})", *(f"{s},{c},2,3,solid" for s, c in objects)]))
        for place, (shape, colour) in enumerate(objects, start=1):
            counts = "3 1" if colour == "blue" else "1 3"
            answers.append(
                f"hg03 L2 {number} {place} {colour == 'blue'} {shape} {colour} 2 {counts}"
            )
    (tmp_path / "concepts").mkdir()
    (tmp_path / "concepts" / "CONCEPT_hg03__LIST_L2.txt").write_text("\n".join(lines))
    (tmp_path / "data.txt").write_text("\n".join(answers))
    return tmp_path


def test_concepts_are_played_set_after_set(script, concepts, capsys):
    curves = concepts / "curves.svg"
    options = ["--solver", "exhaustive", "--interpreter", "exact", "--curves", str(curves)]
    script("concepts").main([str(concepts), *options])
    [run] = elframe.list_runs()
    assert [score.board for score in run.scores] == [0, 2, 5]
    last = run.answers["hg03-3"]
    assert last["tags"] == [chance > 0.5 for chance in last["probabilities"]] == [False, True]
    assert "commoner tag | 0.571 | – |\n| People | 0.750 |" in capsys.readouterr().out
    assert "hg03: blue" in curves.read_text()


def test_answers_to_other_sets_are_refused(script, concepts):
    (concepts / "data.txt").write_text("hg03 L2 1 1 False circle blue 2 3 1")
    with pytest.raises(SystemExit, match="different tags"):
        script("concepts").main([str(concepts), "--curves", str(concepts / "curves.png")])

import csv
import json
import pickle
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import elframe
from elframe import ElframeError
from elframe.data.board_csv import read_board
from elframe.interactive.queries import _recommended_parts
from elframe_regex.universe import Strings

IDS = Path(__file__).parents[3] / "examples" / "ids.csv"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("boards") / "board.csv"


def read(path):
    return {Strings().format(row.element): row.tag for row in read_board(path, Strings())}


def test_part_numbers_get_a_pattern_to_paste_with_no_option_and_no_training(cli, home):
    assert cli("explain", "--env", "regex", IDS).stdout.startswith("[A-Z]{2}-\\d{3}\n")
    found = json.loads(cli("explain", "--env", "regex", IDS, "--json").stdout)
    assert found["pattern"] == found["explanation"].replace(" ", "") == r"[A-Z]{2}-\d{3}"
    patterns = [found["pattern"], *found["alternative_patterns"]]
    assert found["predictions"] == [bool(re.fullmatch(p, found["question"])) for p in patterns]
    assert len(set(found["predictions"][:10])) == 2
    assert not list(home.glob("cache/benchmarks/training-*"))


def test_a_list_of_positives_is_a_board(path, listener):
    path.write_text("element\n90210\n10001\n02134\n60614\n73301\n")
    found = elframe.explain(path, env="regex", progress=listener)
    assert pickle.loads(pickle.dumps(found)).pattern == r"\d{5}"
    assert "same tag" in listener.notes[0]


@pytest.mark.parametrize(
    ("named", "added"),
    [
        ({"generator": "learned"}, {"interpreter": "exact"}),
        ({"solver": "crn:interpreter=learned"}, {"generator": "patterns"}),
        ({"solver": "exhaustive"}, {"interpreter": "exact"}),
        ({"solver": "emp-c"}, {}),
    ],
)
def test_recommended_parts_give_way_to_those_that_are_named(named, added):
    assert _recommended_parts({"env": "regex", **named}) == added


@settings(max_examples=60)
@given(
    st.dictionaries(st.text(' \t\r\n\x1c",;[]1a', max_size=4), st.booleans(), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_strings_are_read_as_a_csv_writer_wrote_them(path, board, delimiter, quoting):
    with path.open("w", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
        writer.writerows([("element", "tag"), *board.items()])
    assert read(path) == board


def test_no_string_is_taken_for_a_value(path, listener):
    path.write_text('element,tag\n007,1\n[1],1\n[],0\ntrue,0\n"""a""",0\n 007,0\n')
    assert list(read(path)) == ["007", "[1]", "[]", "true", '"a"', " 007"]
    elframe.explain(path, env="regex", progress=listener)
    assert 'as they are: 1, such as " 007"' in listener.notes[0]
    assert elframe.tag(r"\[\d\]", "[1]", env="regex")


def test_spaces_are_layout_if_the_header_has_them_too(path):
    path.write_text('tag, element\ntrue, a b \nfalse, " c"\n')
    assert read(path) == {"a b": True, " c": False}


def test_a_stray_quote_is_not_dropped(path):
    path.write_text('element,tag\n"a"b,true\n')
    with pytest.raises(ElframeError, match="Line 2 is not CSV"):
        read(path)

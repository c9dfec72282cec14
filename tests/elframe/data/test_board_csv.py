import csv
from io import StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from elframe import ElframeError, Sequences
from elframe.data.board_csv import MAX_ROWS, read_board

UNIVERSE = Sequences("aA.", 3)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("boards") / "board.csv"

    def read(text, universe=UNIVERSE, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return [(universe.format(row.element), row.tag) for row in read_board(path, universe)]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "element,tag\naA.,true\nAa.,false\n",
        "\ufeffelement,tag\r\naA.,TRUE\r\nAa.,FALSE",
        "element,tag\raA.,1\rAa.,0\r",
        "sep=;\nElement;TAG\naA.;Yes\n;\n\nAa.;No\n",
        'My "element, tag" board,,\n,,\n,Tag,Element\n,1.0,aA.\n,0.0,Aa.\n',
        "element\ttag\tnote\naA.\tyes\ta, b; c\nAa.\tno\n",
        ' element , tag \n "aA." , true \n Aa. , false,,\n',
        'element,tag\n"[""a"", ""A"", "".""]",true\nelement,tag\nAa.,false\naA.,yes\n',
        "```csv\nelement,tag\naA.,true\nAa.,false\n```\n",
        "no,element,tag\n1,aA.,true\n2,Aa.,false\n3,,\n4\n",
        'element,tag,note\naA.,true,"two\nlines"\nAa.,false,\n',
    ],
)
def test_a_board_reads_the_same_however_it_was_saved(read, text):
    assert read(text) == [("aA.", True), ("Aa.", False)]


@settings(max_examples=40)
@given(
    st.dictionaries(st.text("aA.", min_size=3, max_size=3), st.booleans(), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_writes_is_read_back(read, board, delimiter, quoting):
    file = StringIO()
    csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(
        [("element", "tag"), *board.items()]
    )
    assert read(file.getvalue()) == list(board.items())


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("title\nelement,tag\naaa,1\n\nAAA,1\naaa,0\n", "Lines 3 and 6 give aaa opposite tags"),
        ('element,tag,note\naaa,1,"a\nb"\naxa,1\n', "Line 4: 'x' cannot be part"),
        ("element,tag\naaa,maybe\n", 'Line 2: A tag is true/false, yes/no or 1/0, not "maybe"'),
        ('element,tag\n"[""aa"", ""a""]",1\n', "Line 2: Each entry of .* one place"),
        ("element,tag\n" + "[" * 5000 + ",1\n", r"Line 2: '\[' cannot be part"),
        ("element,tag\n[" + "1" * 5000 + "],1\n", r"Line 2: '\[' cannot be part"),
        ("element,tag\naaa,\n", "Line 2 has no tag"),
        ("element,tag\n,true\n", r"Line 2 has no element.* is written \[\]"),
        ("element,tag\na,a,a,true\n", "Line 2 has more cells than the header"),
        ('element,tag,note\naaa,1,"oops\nAAA,0,\n', "Line 2 is not CSV: a double quote"),
        ("element,tag,tag\naaa,1,0\n", "Two columns are called 'tag'"),
        ("aaa,true\n", "Start the board with the line: element,tag"),
        ("element,tag\n", "no observations"),
        ("element,tag\n" + "aaa,1\n" * 400_000, "at most 2,000,000 characters"),
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_board_is_pointed_at(read, text, complaint):
    with pytest.raises(ElframeError, match=f"board.csv: .*{complaint}"):
        read(text)


@pytest.mark.parametrize("row", ['"";yes', ' "" ;"yes"', "[];yes", '"[]";yes', '"""""";yes'])
def test_the_empty_element_is_written_with_quotes_or_brackets(read, row):
    assert read(f"element;tag\n{row}\na;no", Sequences("a", range(3))) == [("", True), ("a", False)]
    with pytest.raises(ElframeError, match=r"Line 2: An element has 3 places, and this one has 0"):
        read(f"element;tag\n{row}")


def test_another_encoding_is_named(read):
    with pytest.raises(ElframeError, match="Save it again as UTF-8"):
        read("element,tag\naaa,1\n", encoding="utf-16")


def test_rows_contradict_in_any_order_where_order_does_not_matter(read):
    with pytest.raises(ElframeError, match="Lines 2 and 3"):
        read("element,tag\naA.,1\n.Aa,0\n", Sequences("aA.", 3, ordered=False))


def test_too_many_rows_are_refused(read):
    lines = "".join(f"{number:04},1\n" for number in range(MAX_ROWS + 1))
    with pytest.raises(ElframeError, match="at most 2,000 different rows"):
        read(f"element,tag\n{lines}", Sequences("0123456789", 4))

from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt

import tablemill

ENROLMENT = Path(__file__).parents[2] / "samples" / "documents" / "enrolment.html"
rendered = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


def test_html_is_read_back_as_the_same_table():
    (table,) = tablemill.extract(ENROLMENT)
    (again,) = tablemill.extract(table.to_html().encode())
    assert (list(again.cells()), again.title) == (list(table.cells()), table.title)


def test_markdown_writes_labels_as_paths():
    (table,) = tablemill.extract(ENROLMENT)
    rows = [
        [cell.text_content() for cell in row]
        for row in html.fromstring(rendered(table.to_markdown())).iter("tr")
    ]
    assert rows[0][:3] == ["", "Full-time > Men", "Full-time > Women"]
    assert rows[-1] == ["Graduates > All other years", "377", "402", "149", "196"]


@settings(max_examples=200)
@given(
    st.text("ab1 .)\\`*_[]()<>|~&;#$!=+-", min_size=1, max_size=10).map(str.split).filter(bool).map(" ".join)
)
def test_any_text_stays_text_in_markdown(text):
    (table,) = tablemill.extract(b"Tree,Height,Remark\nAsh,21,tall\nElm,18,old\n")
    table.grid.texts[-1], table.title, table.notes = text, text, [text]
    title, grid, note = html.fragments_fromstring(rendered(table.to_markdown()))
    assert [title.findtext("strong"), grid.xpath("//td")[-1].text, note.text] == [text] * 3

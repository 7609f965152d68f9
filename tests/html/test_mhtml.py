from email.message import EmailMessage

import pytest

from tablemill import DocumentError
from tablemill.readers import ReadOptions, Source, read

PAGE = """<html><head><link rel="stylesheet" href="look.css"></head><body><table>
<tr><th>Baker</th><th>Loaves</th></tr>
<tr><td><a href="bakers/1">Jürgen</a></td><td><span class="k">0009</span>1,200</td></tr>
<tr><td>Zoë</td><td>340</td></tr></table></body></html>"""


def saved(*pages, encoding="quoted-printable", charset="utf-8"):
    message = EmailMessage()
    message["Subject"] = "Bakers"
    message.make_related()
    for page in pages:
        place = ["Content-Location: https://bread.example/town/"]
        message.add_related(page, subtype="html", cte=encoding, charset=charset, headers=place)
    place = ["Content-Location: https://bread.example/town/look.css"]
    message.add_related(".k { display: none }", subtype="css", headers=place)
    return message.as_bytes()


@pytest.mark.parametrize("encoding", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
def test_a_saved_page_is_read_with_its_style_sheet_and_address(encoding, charset):
    reading = read(Source(saved(PAGE, encoding=encoding, charset=charset)), ReadOptions())
    (grid,) = reading.grids
    assert (reading.format, grid.texts) == ("mhtml", ["Baker", "Loaves", "Jürgen", "1,200", "Zoë", "340"])
    assert grid.links[2] == "https://bread.example/town/bakers/1"


def test_frames_are_read_in_order():
    reading = read(Source(saved("<p>Sheets</p>", PAGE, PAGE.replace("Zoë", "Ida"))), ReadOptions())
    assert [(grid.source_index, grid.texts[4]) for grid in reading.grids] == [(0, "Zoë"), (1, "Ida")]
    assert not reading.remarks


def test_a_file_cut_short_says_so():
    assert [loss.cause for loss in read(Source(saved(PAGE)[:-60]), ReadOptions()).losses] == ["truncated"]


def test_a_message_with_no_page_is_unsupported():
    with pytest.raises(DocumentError, match="no web page"):
        read(Source(saved()), ReadOptions())

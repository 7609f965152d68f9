import csv

import pyarrow as pa
import pytest
import xlsxwriter
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from tablemill.cli import main
from tablemill.linking import Linker

REGISTER = [
    "Ashby Holdings Limited",
    "Ashby Holdings PLC",
    "BT Global Services",
    "British Telecommunications PLC",
    "Café Müller GmbH",
    "East Harrowshire Ambulance Service",
    "Fenwick & Dale Construction PLC",
    "Larkspur Homes (6) Limited",
    "Quillon Software Limited",
    "Skerry Council for Voluntary Service",
    "St Oswin's University Hospitals NHS Foundation Trust",
]
LINKER = Linker(REGISTER)


def match(name, linker=LINKER):
    return next(linker.link([name])).match


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("ASHBY HOLDINGS LTD.", "Ashby Holdings Limited"),
        ("Ashby Holdings P.L.C.", "Ashby Holdings PLC"),
        ("cafe muller", "Café Müller GmbH"),
        ("Fenwick and Dale Constr", "Fenwick & Dale Construction PLC"),
        ("FENWICKANDDALE CONSTRUCTION", "Fenwick & Dale Construction PLC"),
        ("Quillon Sofware Ltd 0042", "Quillon Software Limited"),
        ("Quillon Software Ltd t/a Inkwell Book Systems", "Quillon Software Limited"),
        ("Skerry CVS", "Skerry Council for Voluntary Service"),
        ("SAINT OSWINS UNI HOSP NHSFT", "St Oswin's University Hospitals NHS Foundation Trust"),
        ("Ashby Holdings", None),
        ("West Harrowshire Ambulance Service", None),
        ("Larkspur Homes (7) Limited", None),
        ("Larkspur Homes VI", "Larkspur Homes (6) Limited"),
        ("Larkspur Homes VII", None),
        ("Pemberton Software Limited", None),
        ("Services Limited", None),
        ("---", None),
    ],
)
def test_links_and_abstentions(name, entry):
    assert match(name) == entry


def test_near_namesakes_are_not_linked():
    linker = Linker(["Essex County Council", "University of York"])
    assert match("Wessex County Council", linker) is match("New York University", linker) is None
    assert match("York University", linker) == "University of York"


def test_initials_never_go_to_a_relative_and_an_alias_settles_them():
    assert match("BT") in ("British Telecommunications PLC", None)
    assert match("BT", Linker(["BT Global Services"])) is None
    aliases = {"BT": "british telecommunications plc", "Inkwell Systems": REGISTER[8], "Skerry CVS": ""}
    names = ["B.T.", "BT Global Services Ltd", "INKWELL SYSTEMS LTD 0042", "Skerry CVS"]
    found = [link.match for link in Linker(REGISTER, aliases).link(names)]
    assert found == ["British Telecommunications PLC", "BT Global Services", REGISTER[8], None]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.text("abt AB1&.é", min_size=1, max_size=14), min_size=2, max_size=6))
def test_an_entry_links_to_itself_and_nothing_links_outside_the_register(names):
    *entries, other = names
    *own, last = Linker(entries).link(names)
    assert [link.match for link in own] == entries
    assert last.name == other and last.match in (*entries, None) and 0 <= last.score <= 1


def link(folder, names, *options):
    (folder / "register.csv").write_text("\n".join(["name", *REGISTER]), encoding="utf-8")
    files = [folder / names, "--register", folder / "register.csv", "--output", folder / "links.csv"]
    return CliRunner().invoke(main, ["link", *map(str, files), *map(str, options)])


def links(folder):
    rows = list(csv.reader((folder / "links.csv").read_text(encoding="utf-8").splitlines()))
    assert rows[0] == ["name", "match", "score"]
    return [row[:2] for row in rows[1:]]


NAMES = ["Quillon Software, Ltd", "Elm Care", "Quillon Software, Ltd"]
LINKS = [[NAMES[0], "Quillon Software Limited"], ["Elm Care", ""]]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ('name\n"{}"\n{}\n"{}"\n', []),
        ("name\r\n{}\r\n\r\n{}\r\n{}", []),
        ('name,sum\n"{}",1\n{},2\n"{}",3\n', []),
        ('Month:,May\nid,Payee,Sum\n1,"{}",5\n2,{},6\n3,"{}",7\n', ["--column", "Payee"]),
        ("Our suppliers\n\nid;Payee\n1;{}\n2;{}\n3;{}\n", ["--column", "payee"]),
    ],
)
def test_lists_as_people_save_them(tmp_path, text, options):
    (tmp_path / "names.csv").write_text(text.format(*NAMES), encoding="utf-16")
    assert link(tmp_path, "names.csv", *options).exit_code == 0
    assert links(tmp_path) == LINKS


def test_workbooks_and_parquet(tmp_path):
    parquet.write_table(pa.table({"id": [1, 2, 3], "payee": NAMES}), tmp_path / "names.parquet")
    with xlsxwriter.Workbook(tmp_path / "names.xlsx") as book:
        book.add_worksheet().write_column("B2", ["Payee", *NAMES])
    for name in ("names.parquet", "names.xlsx"):
        assert link(tmp_path, name, "--column", "Payee").exit_code == 0
        assert links(tmp_path) == LINKS


def test_faults_name_their_cause(tmp_path):
    (tmp_path / "names.csv").write_text("name\nAsh\n")
    (tmp_path / "aliases.csv").write_text("alias,name\nAsh,Ash Limited\n")
    assert "no column 'payee'; it has name" in link(tmp_path, "names.csv", "--column", "payee").output
    assert "not in the register" in link(tmp_path, "names.csv", "--aliases", tmp_path / "aliases.csv").output
    assert "also an input" in link(tmp_path, "names.csv", "--output", tmp_path / "names.csv").output

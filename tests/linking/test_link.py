import csv
from random import Random

import numpy as np
import pyarrow as pa
import pytest
import xlsxwriter
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from tablemill.cli import main
from tablemill.linking import Linker, lists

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


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("St Joan's Hospice", "St John's Hospice"),
        ("Skerry City College", "Skerry City Council"),
        ("Skerry City FC", "Skerry City Council"),
        ("Skerry Town Council", "Skerry County Council"),
        ("Skerry Wendham University", "University of Skerry"),
        ("Quillon Software GmbH", "Quillon Software Limited"),
        ("Quillon Software Ireland Ltd", "Quillon Software Limited"),
    ],
)
def test_another_body_with_a_like_name_is_not_linked(name, entry):
    linker = Linker([*REGISTER[:8], entry])
    assert match(name, linker) is None
    assert match(f"{entry.upper()} 0042", linker) == entry


def test_a_kindred_form_or_an_omitted_rank_still_links():
    linker = Linker([*REGISTER[:9], "Skerry Borough Council"])
    assert match("Quillon Software PLC", linker) == "Quillon Software Limited"
    assert match("Skerry Council", linker) == "Skerry Borough Council"


def test_the_model_fits_its_features():
    """If the mean score moves, rebuild the model with training/linking.py, and then write the new figure."""
    chance = Random(0)
    starts, ends = (
        "ash beck crag dale elm fell gill holm".split(),
        "by ford gate ham ley mere ton wick".split(),
    )
    trades = "bakery builders cleaning haulage joinery nursing printers roofing surveyors travel".split()
    places = [start + end for start in starts for end in ends]
    bodies = sorted({" ".join([*chance.sample(places, 2), chance.choice(trades)]) for _ in range(500)})
    chance.shuffle(bodies)
    habits = [
        lambda n: n[:-3],
        lambda n: n[:3] + n[4:],
        lambda n: f"{n} accounts",
        lambda n: n.split(" ", 1)[1],
    ]
    typed = [chance.choice(habits)(body) for body in bodies[:300]]
    found = list(Linker(bodies[100:]).link(typed))
    assert sum(link.match is not None for link in found[:100]) <= 8  # bodies that it lacks
    assert sum(link.match == body for link, body in zip(found, bodies, strict=False)) >= 160
    assert np.mean([link.score for link in found]) == pytest.approx(0.577, abs=0.002)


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


@pytest.mark.parametrize("name", ["names.parquet", "names.xlsx"])
def test_a_damaged_list_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"PK\x03\x04 and no more")
    assert f"{name}: the file is damaged" in link(tmp_path, name).output


def test_a_fault_of_ours_is_not_blamed_on_the_list(tmp_path, monkeypatch):
    (tmp_path / "names.csv").write_text("name\nAsh\n")
    monkeypatch.setattr(lists, "records_of", lambda source: 1 / 0)
    assert isinstance(link(tmp_path, "names.csv").exception, ZeroDivisionError)

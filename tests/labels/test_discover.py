import csv
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from tablemill.discovery import Found, discover
from tablemill.discovery.profiles import Line, Profile

SAILINGS = [
    "Vessel,Arrival date,Departure date,Cargo,Gross tonnage",
    "VESSEL,Date of arrival,Date of departure,Cargo,Gross tonnage",
    "Vessel name,Arrival date,Departure date,Cargo,Gross tonage",
    "Vessel,Arrival date,Departure date,Freight,Gross tonnage",
    "Vessel,Arrival date,Departure date,Cargo,Gross tonnage",
]
VISITS = [
    ["Child visits", "Adult visits", "Objects loaned", "Volunteer hours"],
    ["Child visits", "Adult visits", "Number of objects loaned", "Volunteer hours"],
    ["Child Visits", "Adult visits", "Objects loaned", "Total volunteer hours"],
]


@pytest.fixture(scope="module")
def run(command, tmp_path_factory):
    files, output = tmp_path_factory.mktemp("files"), tmp_path_factory.mktemp("run") / "out"
    for n, head in enumerate(SAILINGS):
        rows = (
            f"{ship} {n},2031-03-0{n + 1},2031-04-1{n},=Timber,{n}20.5" for ship in ("Tern", "Skua", "Auk")
        )
        (files / f"port{n}.csv").write_text("\n".join([head, *rows]))
    for n, labels in enumerate(VISITS):
        rows = (f"{label},{n}{place}7,{place}5{n}" for place, label in enumerate(labels, 1))
        (files / f"museum{n}.csv").write_text("\n".join([f",202{n},202{n + 1}", *rows]))
    (files / "alone.csv").write_text("Grape,Region,Score\nSyrah,Rhone,91\nGamay,Loire,88\n")
    command("run", files, "--output", output, "--workers", 1)
    return files, output


def test_families_and_their_spellings_are_found(command, run, tmp_path):
    printed = command("discover", run[1], "--output", tmp_path / "found.csv")
    assert [line.split()[:3] for line in printed.splitlines()[1:3]] == [["5", "5", "5"], ["3", "3", "4"]]
    assert "2 families" in printed and "8 of 9 tables" in printed
    rows = list(csv.DictReader((tmp_path / "found.csv").read_text("utf-8-sig").splitlines()))
    names = defaultdict(set)
    for row in rows:
        names[row["axis"], row["canonical"]].add(row["variant"])
    assert list(names.items()) == [
        (("column", "Vessel"), {"Vessel", "Vessel name"}),
        (("column", "Arrival date"), {"Arrival date", "Date of arrival"}),
        (("column", "Departure date"), {"Departure date", "Date of departure"}),
        (("column", "Cargo"), {"Cargo", "Freight"}),
        (("column", "Gross tonnage"), {"Gross tonnage", "Gross tonage"}),
        (("row", "Child visits"), {"Child visits"}),
        (("row", "Adult visits"), {"Adult visits"}),
        (("row", "Objects loaned"), {"Objects loaned", "Number of objects loaned"}),
        (("row", "Volunteer hours"), {"Volunteer hours", "Total volunteer hours"}),
    ]
    cargo = next(row for row in rows if row["variant"] == "Cargo")
    assert (cargo["variant_tables"], cargo["name_tables"], cargo["sample"]) == ("4", "5", "'=Timber")


def test_learn_takes_the_file_as_it_stands(command, run, tmp_path):
    command("discover", run[1], "--output", tmp_path / "found.csv")
    command("learn", tmp_path / "found.csv", "--output", tmp_path / "model.json")
    cells = tmp_path / "cells.parquet"
    command("extract", run[0] / "port3.csv", "--model", tmp_path / "model.json", "--output", cells)
    names = [
        c["canonical_column_labels"] for c in parquet.read_table(cells).to_pylist() if c["row_index"] == 1
    ]
    assert names == [[text] for text in SAILINGS[0].split(",")]


def test_only_an_unedited_file_is_replaced(command, run, tmp_path):
    found = tmp_path / "found.csv"
    command("discover", run[1], "--output", found)
    first = found.read_bytes()
    command("discover", run[1], "--output", found)
    assert found.read_bytes() == first
    for edited in (first.replace(b"Cargo", b"Goods"), b"table_type,axis,canonical,variant\n"):
        found.write_bytes(edited)
        assert "has been edited" in command("discover", run[1], "--output", found, exit_code=1)
        assert found.read_bytes() == edited


def test_faults_name_their_cause(command, run, tmp_path):
    assert "is CSV" in command("discover", run[1], "--output", tmp_path / "found.xlsx", exit_code=1)
    assert "write it elsewhere" in command("discover", run[1], "--output", run[1] / "found.csv", exit_code=1)
    assert "run" in command("discover", tmp_path, "--output", run[1].parent / "found.csv", exit_code=1)


ALIKE = [
    "Vessel",
    "Vessel name",
    "Ship",
    "Cargo",
    "Freight",
    "Cargoes",
    "Date",
    "Arrival date",
    "Date of arrival",
]


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(ALIKE), min_size=3, unique=True), min_size=2, max_size=6))
def test_two_labels_of_one_table_are_never_one_name(heads):
    common = ["Berth", "Master", "Flag", "Agent", "Draught", "Pilot", "Tide", "Tug", "Crew", "Owner"]
    profiles = [Profile("t", columns=[Line(text, "", "Ash") for text in head + common]) for head in heads]
    (family,) = discover(lambda: (Found(profile, "", "") for profile in profiles)).families
    for group in family.names["column"]:
        assert all(sum(seen.text in head for seen in group.members) <= 1 for head in heads)

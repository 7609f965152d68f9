import csv
import json
from pathlib import Path
from random import Random

import numpy as np
import pytest
from pyarrow import parquet

from tablemill.labels.naming import spelt_matches
from tablemill.labels.scorer import match_by_meaning, shipped_scorer, weigh
from training.labels.tasks import invented

COMMON = ["Reservoirs", "Pumping stations", "Boreholes"]


@pytest.fixture
def named(command, tmp_path):
    """The name of each row of a table, by the row's figure. A row with a colon is a section."""

    def name(definitions, labels, other_types=()):
        rows = [("water", "row", *pair) for pair in [*zip(COMMON, COMMON, strict=True), *definitions]]
        with (tmp_path / "definitions.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("table_type", "axis", "canonical", "variant"), *rows, *other_types])
        lines = (
            f"<tr><th colspan=3>{text}" if text.endswith(":") else f"<tr><th>{text}<td>{n * n + 100}<td>7"
            for n, text in enumerate([*COMMON, *labels])
        )
        (tmp_path / "page.html").write_text(
            f"<table border=1><tr><th><th>2030<th>2031{''.join(lines)}</table>"
        )
        model, cells = tmp_path / "model.json", tmp_path / "cells.parquet"
        command("learn", tmp_path / "definitions.csv", "--output", model)
        command("extract", tmp_path / "page.html", "--model", model, "--output", cells)
        found = [c for c in parquet.read_table(cells).to_pylist() if c["role"] == "data" and c["text"] != "7"]
        return [cell["canonical_row_labels"][-1] for cell in found[len(COMMON) :]]

    return name


WATER = [("homes", "Households supplied"), ("energy", "Energy consumption"), ("staff", "Number of employees")]
REWORDED = ["Number of households supplied", "Total energy consumed", "Number of staff", "Sewer collapses"]


def test_other_words_take_the_same_names(named):
    assert named(WATER, REWORDED) == ["homes", "energy", "staff", ""]


def test_many_table_types_do_not_switch_meaning_off(named):
    others = [
        (f"type {n}", "row", text, text) for n in range(40) for text in (f"Gauge {n}", "Boreholes", "Weirs")
    ]
    assert named(WATER, REWORDED, others) == ["homes", "energy", "staff", ""]


def test_a_name_goes_to_the_better_of_two_labels(named):
    assert named(WATER, ["Energy consumed at night", "Energy consumed"]) == ["", "energy"]


@pytest.mark.parametrize(
    ("known", "other"),
    [
        ("Debt to equity", "Equity to debt"), ("Debt to equity ratio", "Equity/debt ratio"),
        ("Debt-to-equity", "Equity-to-debt"), ("Debt equity ratio", "Equity debt ratio"),
        ("Pupils per teacher", "Teachers per pupil"), ("Miles per gallon", "Gallons per mile"),
        ("Price/earnings", "Earnings/price"), ("Ratio of men to women", "Ratio of women to men"),
        ("Flights from London to Paris", "Flights from Paris to London"), ("EUR/USD", "USD/EUR"),
        ("Gross tonnage", "Net tonnage"), ("Current permits", "Non-current permits"),
        ("Men employed", "Women employed"), ("Water imported", "Water exported"),
        ("Leaks in 2030", "Leaks in 2031"), ("Wheat production", "Rice production"),
        ("Length of mains and sewers", "Length of mains"), ("Population", "Urban population"),
        ("Systolic blood pressure", "Diastolic blood pressure"),
        ("Daily flow of treated water into town supply, 2030",
         "Daily flow of treated water into town supply, 2031"),
        ("Rent as a percentage of wages", "Wages as a percentage of rent"),
        ("Male/female ratio", "Female/male ratio"), ("Total debt to net assets", "Net assets to total debt"),
    ],
)  # fmt: skip
def test_near_labels_that_mean_another_thing_stay_apart(named, known, other):
    assert named([("it", known)], [other]) == [""]


def test_a_path_gives_the_same_words_two_names(named, tmp_path):
    paths = [("clean", "Mains > Length"), ("foul", "Sewers > Length")]
    rows = ["Sewers:", "Length", "Blockages", "Mains:", "Length", "Bursts", "Canals:", "Length", "Locks"]
    assert named(paths, rows) == ["foul", "", "clean", "", "", ""]
    assert json.loads((tmp_path / "model.json").read_bytes())["version"] == 2


def test_a_table_that_is_only_near_in_meaning_takes_no_type(command, tmp_path):
    rows = "".join(
        f"crew,column,{text},{text}\n" for text in ("Employee", "Department", "Salary", "Location")
    )
    (tmp_path / "definitions.csv").write_text(f"table_type,axis,canonical,variant\n{rows}")
    (tmp_path / "hives.csv").write_text("Worker,Division,Yield,Site\nAsh,North,12,Fell\nElm,South,14,Tarn\n")
    command("learn", tmp_path / "definitions.csv", "--output", tmp_path / "model.json")
    printed = command(
        "extract", tmp_path / "hives.csv", "--model", tmp_path / "model.json", "--format", "json"
    )
    assert '"Worker"' in printed and '"crew"' not in printed


def test_a_marked_example_teaches_which_row_stands_under_which(command, tmp_path):
    paths = [["Sea"], ["Sea", "Cod"], ["Sea", "Hake"], ["River"], ["River", "Trout"], ["River", "Eel"]]
    cells = [{"text": "1", "row_labels": path, "column_labels": ["Boats"]} for path in paths]
    (tmp_path / "marked.csv.json").write_text(
        json.dumps({"tables": [{"table_type": "catch", "data_cells": cells}]})
    )
    other = tmp_path / "other.csv"
    other.write_text(",Boats,Tonnes\nRIVER,31,7\nEel,12,90\nTrout,44,18\nSEA,5,66\nHake,71,23\nCod,29,50\n")
    command("learn", tmp_path / "marked.csv.json", "--output", tmp_path / "model.json")

    def paths_of_hake(*options):
        command("extract", other, "--output", tmp_path / "cells.parquet", *options)
        return [
            c["row_labels"]
            for c in parquet.read_table(tmp_path / "cells.parquet").to_pylist()
            if c["text"] == "71"
        ]

    assert paths_of_hake() == [["Hake"]]
    assert paths_of_hake("--model", tmp_path / "model.json") == [["SEA", "Hake"]]


def test_the_scorer_fits_its_features():
    """If the mean chance moves, rebuild the model with training/labels/scorer.py, and then write it here."""
    given, features = [], []
    for task in invented(Random(0), Path(__file__).with_name("fields.txt").read_text("utf-8"), draws=15):
        spelt = spelt_matches(task.entries, task.names)
        meant = match_by_meaning(task.entries, spelt, task.names)
        given += [label.canonical == task.truth[place] for place, (_, label) in meant.items()]
        features += [pair.features for pair in weigh(task.entries, spelt, task.names)]
    assert sum(given) >= 95 and np.mean(given) >= 0.85
    assert shipped_scorer().probability(features).mean() == pytest.approx(0.381, abs=0.002)

import datetime
import sys

import numpy as np
import pandas as pd
import pytest

import tablemill
from tablemill.core.table import Role
from tablemill.labels.label import Label
from tablemill.structure import Correction
from tablemill.tables import correct_table


def table_of(text, model=None):
    (table,) = tablemill.extract(text.encode(), model)
    return table


def test_each_column_gets_its_type():
    frame = table_of(
        "Site,Staff,Area,Opened,Code,Result\n"
        "Ash,12,1.5,2021-03-04,007,14\nElm,30,n/a,2022-11-30,012,closed\nOak,7,2.25,-,044,2020-01-02\n"
    ).to_pandas()
    assert (frame.index.name, list(frame.index)) == ("Site", ["Ash", "Elm", "Oak"])
    assert [frame[name].dtype.kind for name in ("Staff", "Area", "Opened")] == ["i", "f", "M"]
    assert np.isnan(frame.loc["Elm", "Area"]) and frame.loc["Oak", "Opened"] is pd.NaT
    assert list(frame["Code"]) == ["007", "012", "044"]
    assert list(frame["Result"]) == [14, "closed", datetime.date(2020, 1, 2)]


def test_no_value_loses_its_scale_or_its_time():
    frame = table_of(
        "Site,Visits,Cost,Seen\nAsh,2 million,$40,2024-03-15 10:30\n"
        "Elm,900,25,2024-03-16 11:00\nOak,850,31,2024-03-17 09:15\n"
    ).to_pandas()
    assert list(frame["Visits"]) == ["2 million", 900, 850]
    assert list(frame["Cost"]) == [40, 25, 31]
    assert frame.loc["Ash", "Seen"] == "2024-03-15 10:30"


def test_a_parent_with_values_is_padded(samples):
    (table,) = tablemill.extract("harvest.xlsx")
    assert table.to_pandas().loc[("Cereals", ""), ("Area (hectares)", "2024")] == 41200
    assert table.to_pandas(typed=False).loc[("Cereals", "Wheat"), ("Change", "")] == "5.2%"


def test_a_later_head_gives_columns_of_its_own():
    table = table_of("Site,2021,2022\nAsh,1.5,2.5\nSite,2023,2024\nAsh,3.5,4.5\n")
    roles = [Role.COLUMN_LABEL, Role.DATA] * 2
    frame = correct_table(table, tablemill.LabelModel(), Correction(roles, 1)).to_pandas()
    assert frame.sum().to_dict() == {"2021": 1.5, "2022": 2.5, "2023": 3.5, "2024": 4.5}


def test_pairs_become_rows():
    frame = table_of(
        "<table><caption>Kettle</caption><tr><th>Colour<td>Red<th>Weight<td>Light"
        "<tr><th>Maker<td>Acme<th>Lid<td>Hinged<tr><th>Base<td>Round<th>Cord<td>Long</table>"
    ).to_pandas()
    assert frame[0].to_dict() == {
        "Colour": "Red", "Weight": "Light", "Maker": "Acme", "Lid": "Hinged", "Base": "Round", "Cord": "Long",
    }  # fmt: skip


def test_a_spanning_value_fills_its_slots():
    frame = table_of(
        "<table><tr><th>Day<th>Morning<th>Noon<th>Evening<tr><th>Monday<td colspan=2 rowspan=2>Closed<td>12"
        "<tr><th>Tuesday<td>14<tr><th>Friday<td>3<td>4<td>5</table>"
    ).to_pandas()
    assert frame.to_numpy().tolist() == [["Closed", "Closed", 12], ["Closed", "Closed", 14], [3, 4, 5]]


def test_canonical_names_replace_labels_on_request():
    names = {"Site": "site", "No. of pupils": "pupils", "Teaching staff": "teachers"}
    model = tablemill.LabelModel(
        [Label("schools", "column", name, [label], None) for label, name in names.items()]
    )
    table = table_of("Site,No. of pupils,Teaching staff,Rooms\nAsh,300,21,14\nElm,250,18,11\n", model)
    frame = table.to_pandas(canonical=True)
    assert (frame.index.name, list(frame.columns)) == ("site", ["pupils", "teachers", "Rooms"])
    assert table.to_pandas(long=True)["canonical_column_label_1"].fillna("")[:3].tolist() == [
        "pupils",
        "teachers",
        "",
    ]


def test_without_pandas_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    monkeypatch.delitem(sys.modules, "tablemill.export.frames", raising=False)
    with pytest.raises(ImportError, match="pip install pandas"):
        table_of("Site,Staff\nAsh,1\nElm,2\n").to_pandas()

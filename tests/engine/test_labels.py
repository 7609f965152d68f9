import json
import pickle

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import tablemill
from tablemill.cli import main
from tablemill.labels.coverage import Coverage
from tablemill.labels.examples import mark, marks_to_json
from tablemill.labels.label import Label

HEADER = "table_type,axis,canonical,variant,value_type\n"
LEDGER = """\
ledger,column,body,Department Family
ledger,column,entity,Entity
ledger,column,date,Date
ledger,column,supplier,Supplier,text
ledger,column,amount,Amount
ledger,column,amount,Gross
ledger,column,amount,Net
"""


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture
def learnt(tmp_path):
    def learn(rows):
        (tmp_path / "definitions.csv").write_text(HEADER + rows, encoding="utf-8")
        result = run("learn", tmp_path / "definitions.csv", "--output", tmp_path / "model.json")
        assert result.exit_code == 0, result.output
        return tmp_path / "model.json"

    return learn


def ledger(headings, values="Works,Roads,14/03/2031,Ash Ltd,1200.50"):
    return f"{headings}\n{values}\n{values.replace('Ash', 'Elm')}\n".encode()


def column_names(table):
    return [cell.canonical_column_labels[-1] for cell in table.cells() if cell.row_index == 1]


@pytest.mark.parametrize(
    "headings",
    [
        "DEPARTMENT  FAMILY,entity,Date:,Supplier,Amount",
        "Dept Family,Entuty,Date,Supplier,Amount (£)",
        "Department Family,Entity,Date,Supplier,Amount (£000)",
        "Department Family,Entity,Date,Supplier,Amount £'000",
        'Department Family,Entity,Date,Supplier,"Amount, USD million"',
        "Departmental Family,Entity,Payment Date,Supplier Name,Amount in sterling",
        "1 Department Family,2 Entity,Date of payment,Vendor,Ammount",
    ],
)
def test_other_spellings_take_the_same_names(learnt, headings):
    (table,) = tablemill.extract(ledger(headings), learnt(LEDGER))
    assert table.table_type == "ledger"
    assert column_names(table) == ["body", "entity", "date", "supplier", "amount"]


@pytest.mark.parametrize(
    ("known", "other"),
    [
        ("Men", "Women"), ("Important", "Very Important"), ("Very Important", "Important"), ("2019", "2020"),
        ("Degree-seeking", "Non-degree-seeking"), ("Count (2019)", "Count (2020)"), ("County", "Country"),
        ("Total full-time men enrolled", "Total full-time women enrolled"), ("Employer", "Employee"),
        ("Supplier", "Supplier Type"), ("Employed", "Unemployed"), ("Under 18", "Over 18"), ("<18", "18+"),
        ("Iceland", "Ireland"), ("Rural non-farm", "Farm non-rural"), ("Staff (part-time)", "Staff"),
        ("Niger", "Nigeria"), ("Amount", "VAT Amount"), ("Amount (including VAT)", "VAT Amount"),
        ("Amount", "Credit Amount"),
    ],
)  # fmt: skip
def test_different_labels_never_match(learnt, known, other):
    model = learnt("".join(f"t,column,{name},{name}\n" for name in ("Ferry", "Cars", "Vans", known)))
    for heading, name in ((known, known), (other, "")):
        (table,) = tablemill.extract(ledger(f"Ferry,Cars,Vans,{heading}", "Ash,5,6,7"), model)
        assert column_names(table) == ["Ferry", "Cars", "Vans", name]


def test_values_expose_a_misleading_heading_and_break_a_tie(learnt):
    (table,) = tablemill.extract(ledger("Department Family,Entity,Supplier,Date,Amount"), learnt(LEDGER))
    assert column_names(table) == ["body", "entity", "", "", "amount"]
    (table,) = tablemill.extract(
        ledger("Entity,Date,Supplier,Supplier,Amount", "Roads,14/03/2031,5521,Ash Ltd,9.50"), learnt(LEDGER)
    )
    assert column_names(table) == ["entity", "date", "", "supplier", "amount"]


def test_codes_give_way_to_the_names_beside_them(learnt):
    document = ledger("Entity,Date,Supplier,Supplier Name,Amount", "Roads,14/03/2031,S21,Ash Ltd,9.50")
    (table,) = tablemill.extract(document, learnt(LEDGER))
    assert column_names(table) == ["entity", "date", "", "supplier", "amount"]


def test_figures_under_one_heading_written_twice_stay_unnamed(learnt):
    document = ledger("Entity,Date,Supplier,Amount,Amount", "Roads,14/03/2031,Ash Ltd,2.00,10.00")
    (table,) = tablemill.extract(document, learnt(LEDGER))
    assert column_names(table)[3:] == ["", ""]


def test_two_columns_do_not_take_one_name(learnt):
    document = ledger("Entity,Date,Supplier,Gross,Net", "Roads,14/03/2031,Ash Ltd,12.00,10.00")
    (table,) = tablemill.extract(document, learnt(LEDGER))
    assert column_names(table)[3:] == ["", ""]
    assert table.disputes == [("amount", ("Gross", "Net"))]
    (table,) = tablemill.extract(document, learnt(LEDGER.replace("ledger,column,amount,Gross\n", "")))
    assert (column_names(table)[3:], table.disputes) == (["", "amount"], [])


def test_a_name_recurs_under_different_headings(learnt, data_of):
    model = learnt("t,column,full,Full-time\nt,column,part,Part-time\nt,column,m,Men\nt,column,w,Women\n")
    cells = data_of(
        "#{2x1} | #{1x2}Full time | #{1x2}Part time\n"
        "#Men | #Women | #Men | #Women\nArts | 1 | 2 | 3 | 4\nLaw | 5 | 6 | 7 | 8",
        model,
    )
    assert [cells[text].canonical_column_labels for text in "14"] == [("full", "m"), ("part", "w")]


def test_a_heading_broken_over_two_rows_is_matched_whole(learnt, data_of):
    model = learnt("t,column,high,Very Important\nt,column,mid,Important\nt,column,low,Ignored\n")
    cells = data_of(
        "| #Very | #{2x1}Important | #{2x1}Ignored\n| #Important\nRank | 1 | 2 | 3\nEssay | 4 | 5 | 6", model
    )
    assert [cells[text].canonical_column_labels[-1] for text in "123"] == ["high", "mid", "low"]


def test_rows_match_loosely_only_where_that_is_safe(learnt, data_of):
    names = ("Oats", "Rye", "Wheat", "Corn", "Beans", "Peas (both green and dried)")
    model = learnt("".join(f"t,row,{name.split()[0].lower()},{name}\n" for name in names))
    rows = ("Oat", "RYE", "Wheat", "Maize (corn)", "Cocoa beans", "Peas (both green and")
    cells = data_of("#Crop | #Tonnes\n" + "".join(f"{row} | {n}.5\n" for n, row in enumerate(rows)), model)
    assert [cell.canonical_row_labels[0] for cell in cells.values()] == [
        "oats",
        "rye",
        "wheat",
        "corn",
        "",
        "peas",
    ]


def test_a_few_common_headings_do_not_make_a_type(learnt):
    model = learnt(LEDGER + "ledger,column,area,Area\nledger,column,kind,Kind\n")
    (table,) = tablemill.extract(ledger("Runner,Club,Date,Course,Amount"), model)
    assert (table.table_type, set(column_names(table))) == (None, {""})


def test_known_labels_find_a_head_and_a_section_that_cues_miss(learnt, data_of):
    drawing = "Hull: | Finish:\nSteel: | Painted\nOak: | Oiled\nElm: | Bare"
    assert data_of(drawing)["Oiled"].column_labels == ()
    assert data_of(drawing, learnt("t,column,hull,Hull\nt,column,finish,Finish\n"))[
        "Oiled"
    ].column_labels == ("Finish:",)

    drawing = "#Crop | #Sown | #Cut\n*Fruit | |\nApples | 1 | 2\nStone fruits | |\nPlums | 3 | 4"
    assert data_of(drawing)["3"].row_labels == ("Fruit", "Plums")
    assert data_of(drawing, learnt("t,section,stone,Stone fruit\n"))["3"].row_labels == (
        "Fruit",
        "Stone fruits",
        "Plums",
    )


@pytest.mark.parametrize(
    ("top", "path"),
    [
        ("North district,Spring count,Final\nSite,Boys,Girls", ("Boys",)),
        ("Site,Pupils,Pupils\nName,Boys,Girls", ("Pupils", "Boys")),
        (",Spring,\nSite,Boys,Girls", ("Spring", "Boys")),
    ],
)
def test_a_head_in_taught_words_overrules_the_cues(learnt, top, path):
    model = learnt(
        "".join(f"t,column,{name},{name}\n" for name in ("Site", "Name", "Pupils", "Boys", "Girls"))
    )
    text = f"{top}\nHill Lane,not given,not given\nMill Road,few,many\nQuarry Park,many,some\n"
    (table,) = tablemill.extract(text.encode(), model)
    first = next(cell for cell in table.cells() if cell.role == "data")
    assert (first.text, first.row_labels, first.column_labels) == ("not given", ("Hill Lane",), path)


def test_coverage_lists_unmatched_labels_and_counts_collisions(learnt, table_of):
    model = learnt("t,column,sown,Sown\nt,column,cut,Cut\nt,row,oats,Oats\nt,row,rye,Rye\n")
    coverage = Coverage()
    coverage.add(
        table_of(
            "| #Sown | #Cut | #Sold\nOats | 1 | 2 | 3\nOATS | 4 | 5 | 6\nRye | 7 | 8 | 9\nFlax | 1 | 1 | 1",
            model,
        )
    )
    coverage.merge(Coverage.from_json(json.loads(json.dumps(coverage.to_json()))))
    assert coverage.definition_rows()[1:] == [("t", "column", "", "Sold"), ("t", "row", "", "Flax")]
    assert (coverage.summary()["t"]["tables"], coverage.summary()["t"]["colliding_cells"]) == (2, 8)


@pytest.mark.parametrize(
    "content",
    [
        "Our names\n\nTable type;Axis;Canonical;Variant\r\nt;Column;coût;Coût, net\r\n"
        ";;;\r\nt;column;;Unanswered\r\n".encode("cp1252"),
        "variant\tcanonical\taxis\ttable_type\nCoût, net\tcoût\tcolumn\tt\n".encode("utf-16"),
    ],
)
def test_definitions_as_spreadsheets_save_them(tmp_path, content):
    (tmp_path / "names.csv").write_bytes(content)
    (label,) = tablemill.learn([tmp_path / "names.csv"]).model.labels
    assert (label.table_type, label.axis, label.canonical, label.variants) == (
        "t",
        "column",
        "coût",
        ["Coût, net"],
    )


def test_a_type_or_name_in_another_case_is_the_same(tmp_path):
    (tmp_path / "names.csv").write_text(HEADER + "spend,column,sum,Gross\nSpend,column,Sum,Paid\n")
    (label,) = tablemill.learn(str(tmp_path / "names.csv")).model.labels
    assert (label.table_type, label.canonical, label.variants) == ("spend", "sum", ["Gross", "Paid"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n", "neither a definitions file"),
        (HEADER + "t,side,x,X\n", "line 2: axis is 'side'"),
        (HEADER + "t,row,x,X,money\n", "value_type is 'money'"),
        (HEADER + "t,row,x,Same\nt,row,y,same\n", "two canonical names"),
        (HEADER + "t,row,x,Asian, not,Hispanic\n", "quote any text"),
        (HEADER + 't,row,x,"X\nt,row,y,Y\n', "quote that is not closed"),
        (HEADER, "defines no canonical name"),
    ],
)
def test_faulty_definitions_are_named(tmp_path, content, message):
    (tmp_path / "names.csv").write_text(content)
    result = run("learn", tmp_path / "names.csv", "--output", tmp_path / "model.json")
    assert result.exit_code == 1
    assert message in result.output
    assert not (tmp_path / "model.json").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "not a label model"),
        ("[]", "tablemill learn"),
        ('{"format": "tablemill label model", "version": 3}', "upgrade tablemill"),
        (
            '{"format": "tablemill label model", "version": 1, "labels": [{"axis": "row"}]}',
            "label 1: missing",
        ),
    ],
)
def test_faulty_models_are_named(content, message):
    with pytest.raises(tablemill.TablemillError, match=message):
        tablemill.LabelModel.from_json(content)


@given(st.lists(st.text(min_size=1), min_size=1, max_size=4))
@settings(derandomize=True, deadline=None)
def test_a_model_survives_its_file_and_finds_its_own_variants(variants):
    model = tablemill.LabelModel([Label("t", "row", "name", variants)])
    model = tablemill.LabelModel.from_json(model.to_json().encode())
    assert all(model.index.names["t", "row"].matches(variant)[0][0] == 1 for variant in variants)
    assert pickle.loads(pickle.dumps(model)).labels[0].variants == variants


@pytest.fixture
def examples(tmp_path, page):
    """Marked examples of one table type, a document for each list of row labels."""

    def write(*documents):
        for number, labels in enumerate(documents):
            rows = "".join(f"{label} | {n}1 | {n}2\n" for n, label in enumerate(labels, 1))
            path = tmp_path / f"{number}.html"
            path.write_bytes(page(f"#{{2x1}} | #{{1x2}}Autumn\n#Day | #Evening\n{rows}"))
            marked = mark(*tablemill.extract(path))
            marked.table_type, marked.canonical_names = "intake", {"column": {"Day": "daytime"}}
            path.with_name(f"{path.name}.json").write_text(marks_to_json([marked]), encoding="utf-8")
        return tmp_path

    return write


def test_examples_merge_only_misspellings_and_lose_their_tail(examples):
    men, women = "Total full-time men enrolled", "Total full-time women enrolled"
    folder = examples(
        [men, "Applicants"],
        [men, "Applicants"],
        [women, "Late applicants"],
        [women, "Total full-time men enroled"],
    )
    result = run("learn", folder, "--output", folder / "model.json")
    assert f"into {men!r}" in result.output
    labels = tablemill.LabelModel.from_json((folder / "model.json").read_bytes()).labels
    assert {label.canonical for label in labels} == {"Autumn", "daytime", "Evening", "Applicants", men, women}
    assert next(label.value_type for label in labels if label.canonical == "daytime") == "number"


def test_an_example_may_leave_names_blank_and_is_never_overwritten(examples):
    folder = examples(["Arts", "Law"])
    marks = folder / "0.html.json"
    marks.write_text(marks.read_text().replace('"Day": "daytime"', '"Day": "", "": "nothing"'))
    assert "also an input" in run("learn", folder, "--output", marks).output
    assert {label.canonical for label in tablemill.learn(folder).model.labels} >= {"Day", "Evening"}


def test_evaluate_scores_beside_the_baseline_and_lists_errors(examples):
    folder = examples(["Arts", "Law"])
    marks = folder / "0.html.json"
    marks.write_text(marks.read_text().replace('"Law"', '"Music"'))
    result = run("evaluate", folder, "--errors")
    assert "missed '21'  rows ['Music']" in result.output
    assert result.output.splitlines()[-1].split() == ["intake", "1", "4", *["0.500"] * 3, *["0.000"] * 3]
    assert "no marked example" in run("evaluate", folder / "0.html.json.txt").output

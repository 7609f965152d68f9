"""report.html, after runs that went well and badly."""

from lxml import html

from tests.job import stand_ins
from tests.job.helpers import SAMPLES, page, run, tablemill

SHELL = '<html><body><div id="app"></div><script src="app.js"></script></body></html>'


def sections(tree):
    return {card.findtext(".//h2"): card for card in tree.iter("section")}


def listed(section):
    """By cause: the advice, and the names of the files."""
    return {
        group.findtext(".//b"): (
            group.find_class("advice")[0].text_content(),
            [address.text.rpartition("/")[2] for address in group.iter("bdi")],
        )
        for group in section.iter("details")
    }


def test_it_shows_counts_labels_and_samples(tmp_path, out):
    (tmp_path / "odd.csv").write_text("Site,Staff,Rooms,<script>x</script>\nAsh,1,2,3\nElm,4,5,6\n")
    names = "".join(f"sites,column,{name},{name}\n" for name in ("Site", "Staff", "Rooms"))
    (tmp_path / "names.csv").write_text(f"table_type,axis,canonical,variant\n{names}")
    tablemill("learn", tmp_path / "names.csv", "-o", tmp_path / "model.json")
    run(tmp_path / "odd.csv", SAMPLES / "enrolment.html", "--model", tmp_path / "model.json", output=out)
    tree = html.parse(out / "report.html").getroot()
    assert [tile.text for tile in tree.xpath("//*[@class='card tile']/b")][:2] == ["2", "2"]
    assert "<script>x</script>" in sections(tree)["Labels of sites"].text_content()
    assert "enrolment.html" in sections(tree)["Slowest documents"].text_content()
    assert tree.xpath("//td[text()='1,843']/@title")[0].startswith("Row: Undergraduates › All other years\n")
    assert tree.xpath("//td[text()='Elm']/@class") == ["row_label"]
    assert not tree.xpath("//script")


def test_it_leads_with_doubts_and_lists_every_failure_with_advice(tmp_path, out):
    (folder := tmp_path / "in").mkdir()
    broken = [f"cut <i>{number:02}.pdf" for number in range(12)]
    amounts = "".join(f"Depot {row},{row * 7},{row * 3},{row * 11}\n" for row in range(1, 31))
    files = dict.fromkeys(broken, "%PDF-1.4\n1 0 obj") | {
        "nil.csv": "",
        "shell.html": SHELL,
        "words.html": "<html><p>Words</p></html>",
        "sums.csv": f"Depot,Fuel,Tyres,Repairs\n{amounts}Total,3255,1395,5999\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    run(folder, output=out)
    tree = html.parse(out / "report.html").getroot()
    assert tree.findtext(".//h2") == "1 table to check" and "1 tables" not in tree.text_content()
    doubted = tree.get_element_by_id("to-check")
    assert doubted.xpath(".//td[@data-doubt]/text()") == ["5999"] and "Repairs" in doubted.text_content()
    failures, bare = (
        listed(sections(tree)[name]) for name in ("Failures by reason", "Documents with no table")
    )
    assert {cause: names for cause, (_, names) in (failures | bare).items()} == {
        "corrupt": broken,
        "empty": ["nil.csv"],
        "built by script": ["shell.html"],
        "no table found": ["words.html"],
    }
    assert "browser" in bare["built by script"][0] and "again" in failures["corrupt"][0]


def test_a_run_in_cloud_storage_names_its_unavailable_inputs(cloud, out):
    for number, name in enumerate(["up.html", "down-1.html", "down-2.html"]):
        cloud.bucket.blob(f"in/{name}").upload_from_string(page(number))
    cloud.down = lambda path: "down-" in path
    run("gs://bucket/in", "--skip-unavailable", output="gs://bucket/out")
    tree = html.parse(stand_ins.download(cloud.bucket, "out", out) / "report.html").getroot()
    assert "Of 3 inputs, 0 missing and 2 unavailable." in tree.text_content()
    advice, names = listed(sections(tree)["Failures by reason"])["unavailable"]
    assert names == ["down-1.html", "down-2.html"] and "again" in advice
    assert tree.xpath("//td[text()='Corfe']/@class") == ["row_label"]

"""The pages of `serve` and `inspect` in Chromium, used as a person would use them."""

import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from tablemill.views.inspection import inspection_page
from tests.pdf.conftest import Sheet
from tests.people.documents import (
    BETWEEN_CODE_AND_PAYEE,
    BUDGET,
    MAY,
    NEXT_BUDGET,
    statement,
    two_tables,
)

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
FLAGS = (
    "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
)
WRONG_TOTAL = [*Sheet.ROWS, ("Total", "951", "31,503", "4,999")]
PATIENCE = 20_000  # milliseconds

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    if not (program := next(filter(None, map(shutil.which, NAMES)), None)):
        pytest.skip("no Chromium or Chrome is on PATH, so the pages are not tested in a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS.split())


@pytest.fixture
def page(browser, client):
    """At the front page of a server. A fault in a script fails the test."""
    server = make_server("127.0.0.1", 0, client.application)
    thread = threading.Thread(target=server.serve_forever, args=[0.01])
    thread.start()
    page = browser.new_page(
        base_url=f"http://127.0.0.1:{server.port}", viewport={"width": 1280, "height": 1000}
    )
    faults = []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.goto("/")
    yield page
    page.close()
    server.shutdown()
    thread.join()
    assert not faults


def drop(page, **files):
    """Each is named by its keyword, with a dot for the underscore."""
    page.goto("/")
    sent = [{"name": name.replace("_", "."), "mimeType": "", "buffer": data} for name, data in files.items()]
    page.set_input_files("[name=file]", sent)
    page.wait_for_url("/uploads/*")


def cell(page, text):
    return page.locator(f".tables > .table td:text-is('{text}')").first


def row(page, number, table=1):
    return page.locator(f"#table-0-{table} tr[data-row='{number - 1}'] td")


def at(page, x, y):
    """Where the window shows a point of the first page."""
    page.wait_for_selector(".page svg")
    script = "(svg, at) => new DOMPoint(...at).matrixTransform(svg.getScreenCTM()).toJSON()"
    point = page.locator(".page svg").first.evaluate(script, [x, y])
    return point["x"], point["y"]


def drag(page, start, end):
    page.mouse.move(*at(page, *start))
    page.mouse.down()
    page.mouse.move(*at(page, *end), steps=3)
    page.mouse.up()


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def download(page, scope="#upload-tools"):
    page.click(f"{scope} .downloads summary")
    with page.expect_download() as started:
        page.locator(f"{scope} .downloads a:text-is('CSV')").first.click()
    return Path(started.value.path()).read_text(encoding="utf-8-sig")


@pytest.mark.parametrize("is_served", [True, False], ids=["serve", "inspect"])
def test_a_doubt_leads_to_its_cell_and_a_cell_to_its_place_and_back(page, read, child, is_served):
    sheet = Sheet()
    sheet.text(72, 185, "Table 1. Traffic in 2024, in thousands", "Helvetica-Bold")
    sheet.table(WRONG_TOTAL)
    if is_served:
        drop(page, port_pdf=sheet.pdf())
    else:
        page.goto("about:blank")
        page.set_content(inspection_page([read(sheet.pdf())], child))
    page.click("#to-check:has-text('1 table to check') a")
    expect(page.locator("td.current[data-doubt]")).to_have_text("4,999")
    mark = page.locator(".pointer rect").bounding_box()
    x, y = at(page, 415, 299)
    assert 0 < x - mark["x"] < mark["width"] and 0 < y - mark["y"] < mark["height"]

    page.mouse.click(*at(page, 260, 299))
    expect(page.locator("td.current")).to_have_text("951")
    for fact in ("value951000", "period2024", "totalsums other cells", "Column labelsSailings"):
        expect(page.locator("#detail")).to_contain_text(fact)


def test_cuts_and_tables_are_changed_with_the_mouse(page):
    drop(page, port_pdf=two_tables())
    page.locator("[name=cuts]").first.click()
    page.wait_for_selector(".handles g", state="attached")
    drag(page, (100, 287), (100, 272))
    expect(page.locator("#table-0-1 tbody tr")).to_have_count(3)
    page.click("text=Add column cut")
    page.mouse.click(*at(page, 103, 228))
    expect(row(page, 2)).to_have_text(["North", "Quay", "412", "18,250", "3,104"])
    page.click("text=Undo")
    expect(row(page, 2)).to_have_text(list(Sheet.ROWS[1]))
    page.click("text=Done")

    page.wait_for_selector(".handles g", state="detached")
    drag(page, (66, 595), (200, 630))
    expect(page.locator("#table-0-3")).to_contain_text("Lifeboats")
    page.click("#table-0-2 >> text=Drop")
    expect(page.locator(".rejected")).to_contain_text("you dropped it")
    cell(page, "412").dblclick()
    page.keyboard.type("=413")
    saved = download(page)
    assert "North Quay,'=413," in saved and "Lifeboats" in saved
    assert "East Basin" not in saved and "Outer Light" not in saved


def test_all_of_it_works_by_keyboard(page):
    drop(page, may_pdf=statement(MAY, "May"))
    page.focus("[name=cuts]")
    press(page, "Enter")
    page.wait_for_selector(".handles g:focus", state="attached")
    press(page, "Tab")
    start = float(page.locator(".handles :focus line").first.get_attribute("x1"))
    press(page, "c" + " ArrowRight" * round((BETWEEN_CODE_AND_PAYEE[0] - start) / 2) + " Enter")
    expect(row(page, 1)).to_have_text(["Date", "Code", "Payee", "Net", "Tax"])
    page.wait_for_selector(".handles :focus[aria-label^='column cut 1']", state="attached")
    press(page, "Shift+ArrowLeft Shift+ArrowLeft Enter")
    expect(row(page, 2).nth(1)).to_contain_text("2025 1041")
    press(page, "Control+z")
    expect(row(page, 2).nth(1)).to_have_text("1041")
    page.wait_for_selector("body[aria-busy=false]")
    press(page, "Delete")
    expect(row(page, 1)).to_have_count(4)
    press(page, "Escape")

    page.wait_for_selector("[name=cuts]:focus")
    press(page, "Tab Tab Tab ArrowDown ArrowRight ArrowRight Enter")
    page.keyboard.type("99.75\n")
    expect(row(page, 2).nth(2)).to_have_attribute("data-value", "99.75")
    press(page, "ArrowDown ArrowDown Shift+Home ArrowLeft Enter ArrowUp Enter")
    expect(page.locator(".tables > .table")).to_have_count(2)
    page.focus("text=Join with next")
    press(page, "Enter")
    expect(page.locator(".tables > .table")).to_have_count(1)

    page.focus("[name=draw]")
    press(page, "Enter")
    page.wait_for_selector(".picking")
    press(page, "Shift+ArrowUp " * 3 + "Shift+ArrowLeft " * 4 + "Enter")
    press(page, "Shift+ArrowUp " * 3 + "Shift+ArrowRight " * 8 + "Enter")
    expect(page.locator("#table-0-1")).to_contain_text("winter")


def test_reading_again_keeps_the_rest_and_says_what_is_wrong_beside_the_form(page):
    prose = Sheet()
    prose.prose(90)
    drop(page, locked_pdf=two_tables(encrypt="tide"), other_csv=BUDGET, prose_pdf=prose.pdf())
    expect(page.locator("#document-2 .reason")).to_contain_text("rows and columns")
    form = page.locator("#document-0 .again form")

    def read(**typed):
        for name, text in typed.items():
            form.locator(f"[name={name}]").fill(text)
        form.locator("button").click()

    read(password="ebb")
    expect(form.locator("output")).to_have_text("Wrong password")
    read(password="tide", pages="1-x")
    expect(form.locator("output")).to_contain_text("Cannot read the pages")
    read(pages="")
    expect(page.locator("#document-0 .tables > .table")).to_have_count(2)
    read(area="66,595,200,630")
    expect(page.locator("#document-0 .tables > .table")).to_have_count(3)
    expect(page.locator("#document-1 .table")).to_have_count(1)
    page.reload()
    expect(form.locator("[name=area]")).to_have_value("66,595,200,630")


def test_names_are_kept_taught_listed_and_deleted(page):
    drop(page, budget_csv=BUDGET)
    cell(page, "Receipts").click()
    page.keyboard.type("in\ntolls\nother_in\ntotal_in\nout\nwages\nother_out")
    page.fill("[name=table_type]", "budget")  # which leaves the last name without Enter
    page.click("text=Save as example")
    expect(page.locator(".teach output")).to_contain_text("Saved")

    drop(page, next_csv=NEXT_BUDGET)
    expect(page.locator("td.section:not(:empty)")).to_have_text(["RECEIPTS", "OUTLAYS"])
    others = page.locator("td:text-is('Other')")
    assert [each.get_attribute("data-name") for each in others.all()] == ["other_in", "other_out"]
    cell(page, "WAGES").click()
    page.keyboard.type("pay")
    page.click("h1")
    expect(cell(page, "WAGES")).to_have_attribute("data-name", "pay")
    page.click("text=Save as example")
    page.click("text=rename it there too")
    expect(page.locator(".teach output")).to_contain_text("Saved")

    page.click("text=Examples")
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("form:has-text('next.csv') >> text=Delete")
    expect(page.locator("#examples form")).to_have_count(1)
    page.click("#examples button:text-is('Open')")
    expect(cell(page, "Wages")).to_have_attribute("data-name", "pay")


def test_a_dropped_folder_gives_its_files(page):
    Path("folder/inner").mkdir(parents=True)
    for name in ("a.csv", "inner/b.csv", ".hidden"):
        Path("folder", name).write_bytes(BUDGET)
    data = {"items": [], "files": [str(Path("folder").absolute())], "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 200, "data": data})
    expect(page.locator("section h1")).to_have_text(["folder/a.csv", "folder/inner/b.csv"])


def test_a_long_table_of_inspect_scrolls_to_its_last_row(page, read, child):
    data = "\n".join(["Site,Staff,Rooms", *(f"Site {row},{row}.5,{row % 9}" for row in range(1, 2001))])
    page.goto("about:blank")
    page.set_content(inspection_page([read(data.encode())], child))
    page.locator(".tm-scroll").press("End")
    expect(cell(page, "Site 2000")).to_be_in_viewport()
    cell(page, "2000.5").hover()
    expect(page.locator("#detail")).to_contain_text("Row labelsSite 2000")


def test_a_long_wide_table_scrolls_to_its_last_row(page):
    lines = [f"Site {row}" + f",{row % 10}" * 39 for row in range(1, 5001)]
    head = ",".join(["Site", *(f"Week {week}" for week in range(39))])
    drop(page, long_csv="\n".join([head, *lines]).encode())
    page.locator(".tm-scroll").evaluate("box => box.scrollTop = box.scrollHeight")
    expect(cell(page, "Site 5000")).to_be_attached()
    assert page.locator("tr").count() < 300
    page.focus(".tm-scroll")
    press(page, "Home")
    expect(cell(page, "Site 1")).to_be_in_viewport()
    press(page, "End")
    expect(cell(page, "Site 5000")).to_be_in_viewport()


def test_every_page_fits_a_phone(page, read, child):
    def fits():
        return page.evaluate("document.documentElement.scrollWidth") <= 390

    page.set_viewport_size({"width": 390, "height": 800})
    assert fits()
    drop(page, **{f"{'long' * 30}_pdf": two_tables()})
    page.wait_for_selector(".page svg")
    for menu in page.locator("summary.button").all()[:4]:
        menu.press("Enter")
        box = page.locator(".menu[open] .popup").bounding_box()
        assert fits() and box["x"] >= 0
        press(page, "Escape")
    page.goto("about:blank")
    page.set_content(inspection_page([read(two_tables())], child))
    assert fits()

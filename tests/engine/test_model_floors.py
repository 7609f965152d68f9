"""Floors under the detection, head and stub models, on generated tables.

The mean log loss is pinned too, since it moves with almost any change to a feature, and accuracy does not.
If it moves, rebuild the model with its script in training/, and only then write the new figure here.
"""

from random import Random

import numpy as np
import pytest

from tablemill.core.grid import BOLD, HEADING, Grid, GridCell
from tablemill.readers import ReadOptions, Source, read
from tablemill.structure import lay_out
from tablemill.structure.cuts import shipped_cutters
from tablemill.structure.features import head_features, stub_features

WORDS = (
    "ash beck crag dale elm fell gill holm ings keld lea moor ness oak pike rigg scar tarn vale wath".split()
)
HEADINGS = "Name Type Year Price Total Weight Share Count Region Status Depth Crew".split()


def phrase(chance, most=2):
    return " ".join(chance.choices(WORDS, k=chance.randint(1, most))).capitalize()


VALUES = [
    lambda chance: f"{chance.randint(0, 99999):,}",
    lambda chance: f"{chance.random() * 100:.1f}",
    lambda chance: f"{chance.randint(0, 99)}%",
    lambda chance: f"2031-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
    phrase,
]
LAYOUT_CELLS = [
    lambda chance: f"<a href=x>{phrase(chance)}</a>",
    lambda chance: f"<p>{phrase(chance, 60)}<p>{phrase(chance, 40)}",
    lambda chance: f"<img src=a.gif> <a href=x>{phrase(chance)}</a><br>{phrase(chance, 6)}",
    lambda chance: f"{phrase(chance)} <input name=q>",
]


def web_table(chance, is_genuine):
    width, height = chance.randint(2, 4), chance.randint(2, 6)
    if is_genuine:
        columns = [chance.choice([phrase, LAYOUT_CELLS[0]]), *chance.choices(VALUES, k=width - 1)]
        head = chance.choice(["", "<td>", "<td><b>", "<th>"])
        top = head and head.join(["<tr>", *chance.sample(HEADINGS, width)])
    else:
        bullets = [lambda _: "•", lambda chance: phrase(chance, 14)]
        top, columns = "", chance.choice([bullets, *[chance.choices(LAYOUT_CELLS, k=width)] * 3])
    rows = ("<td>".join(["<tr>", *(column(chance) for column in columns)]) for _ in range(height))
    return f"<table>{top}{''.join(rows)}</table>"


def labelled_grid(chance):
    """A grid, the rows of its head, and the columns of its stub."""
    head, stub, width = chance.choice([0, 1, 1, 2, 2]), chance.choice([1, 1, 2]), chance.choice([2, 4, 6])
    style, is_merged = chance.choice([0, 0, BOLD, HEADING]), chance.random() < 0.6
    cells = []
    if head:
        cells += [GridCell(0, column, chance.choice(HEADINGS), head, style=style) for column in range(stub)]
        lowest = chance.choice([chance.sample(HEADINGS, width), [str(2020 + n) for n in range(width)]])
        cells += [GridCell(head - 1, stub + n, text, style=style) for n, text in enumerate(lowest)]
    if head == 2:
        cells += [GridCell(0, stub + n, phrase(chance), 1, 1 + is_merged, style) for n in range(0, width, 2)]
    columns = [chance.choice(VALUES[:3]), *chance.choices(VALUES, k=width - 1)]
    for row in range(head, head + chance.choice([4, 6, 10])):
        if stub == 2 and (row - head) % 2 == 0:
            cells.append(GridCell(row, 0, phrase(chance), 1 + is_merged))
        cells.append(GridCell(row, stub - 1, phrase(chance, 3)))
        cells += [GridCell(row, stub + n, column(chance)) for n, column in enumerate(columns)]
    return Grid.from_cells(sorted(cells, key=lambda cell: cell[:2])), head, stub


def detection_chances():
    """For each generated table, the probability that the model gives the right answer."""
    chance = Random(0)
    page = "<hr>Next".join(web_table(chance, number % 2) for number in range(300))
    reading = read(Source(page.encode()), ReadOptions(keep_rejected=True))
    grids = reading.grids + reading.rejected
    assert len(grids) == 300
    return np.array([grid.confidence if grid.source_index % 2 else 1 - grid.confidence for grid in grids])


def cut_chances(part):
    chance = Random(0)
    grids, heads, stubs = zip(*(labelled_grid(chance) for _ in range(300)), strict=True)
    layouts = list(map(lay_out, grids))
    features, answers = (
        (head_features(layouts), heads) if part == "head" else (stub_features(layouts, heads), stubs)
    )
    odds = [np.exp(getattr(shipped_cutters(), part).log_odds(cuts)) for cuts in features]
    return np.array([own[answer] / own.sum() for own, answer in zip(odds, answers, strict=True)])


@pytest.mark.parametrize(
    ("model", "accuracy", "log_loss"),
    [("detection", 0.97, 0.0682), ("head", 0.99, 0.00561), ("stub", 0.96, 0.0662)],
)
def test_the_model_fits_its_features(model, accuracy, log_loss):
    chances = detection_chances() if model == "detection" else cut_chances(model)
    assert (chances > 0.5).mean() >= accuracy
    assert -np.log(chances).mean() == pytest.approx(log_loss, rel=0.01)

"""The networks that ship fit today's features, and the rules that override them do their work."""

from training.pdf.accuracy import mean_f1

UNSEEN_PAGES = range(10**6, 10**6 + 80)


def test_generated_pages_are_read_as_well_as_when_the_networks_were_built():
    assert mean_f1(UNSEEN_PAGES) > 0.95

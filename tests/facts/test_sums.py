import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tablemill.values.sums import find_sums


def sums(rows, labelled=()):
    flags = np.isin(np.arange(len(rows)), labelled)
    return {each.total: each.parts.tolist() for each in find_sums(np.array(rows, float), flags)}


def test_subtotals_stand_for_their_parts():
    rows = [[412, 377], [95, 88], [507, 465], [None, None], [231, 219], [64, 71], [295, 290], [802, 755]]
    assert sums(rows) == {2: [0, 1], 6: [4, 5], 7: [2, 6]}
    assert sums(rows[::-1]) == {0: [1, 5], 1: [2, 3], 5: [6, 7]}


def test_rounding_is_allowed_and_rates_need_not_add_up():
    (found,) = find_sums(np.array([[141.2, 3301, 2.5], [77.4, 1262, 3.1], [218.7, 4564, 2.7]]))
    assert (found.total, found.holds.tolist(), found.is_above) == (2, [True, True, False], False)
    assert sums([[141.2, 3301], [77.4, 1262], [218.9, 4569]]) == {}


def test_a_label_tells_a_profit_from_a_part():
    rows = [[9413, 8577], [5031, 4609], [4382, 3968]]
    assert sums(rows) == {0: [1, 2]}
    assert sums(rows, labelled=[2]) == {2: [0, 1]}


def test_few_or_round_digits_are_a_total_only_with_a_label():
    for rows in ([[500], [500], [1000]], [[2], [3], [5]]):
        assert sums(rows) == {}
        assert sums(rows, labelled=[2]) == {2: [0, 1]}


def test_a_long_table_has_labelled_subtotals_and_a_last_total():
    amounts = np.random.default_rng(1).integers(1, 10**6, (40, 100)) / 100
    rows = np.append(np.column_stack([amounts, amounts.sum(axis=1)]), amounts.sum())[:, None]
    subtotals = list(range(100, len(rows), 101))
    assert list(sums(rows, labelled=subtotals)) == [*subtotals, len(rows) - 1]


def test_random_numbers_seldom_add_up():
    random = np.random.default_rng(2)
    tables = [
        random.lognormal(size, 1.5, (30, width)).round() for size in (1, 4, 8) for width in (1, 2, 6) * 20
    ]
    assert sum(bool(find_sums(table)) for table in tables) <= 3


@given(st.lists(st.tuples(st.floats(10**4, 10**7), st.floats(10**4, 10**7)), min_size=2, max_size=60))
@settings(derandomize=True, deadline=None, max_examples=50)
def test_a_labelled_total_of_rounded_parts_is_found(parts):
    noisy = np.array(parts) * np.random.default_rng(3).uniform(1, 2, (len(parts), 2))
    assert len(parts) in sums(np.vstack([noisy, noisy.sum(axis=0)]).round(), labelled=[len(parts)])

"""Give a table its type, and its labels their canonical names, deciding for the table as a whole."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tablemill.core.table import Dispute, LabelPath, Table
from tablemill.labels.contents import Axis, column_axis, row_axis
from tablemill.labels.index import Index, Match, Names
from tablemill.labels.label import Label
from tablemill.labels.scorer import Entry, match_by_meaning
from tablemill.labels.similarity import ALIAS, EXACT, FIRM
from tablemill.labels.wording import spelling_key, words_of

# A table is of a type if, in one direction, it has this share of the type's names...
SHARE_OF_THE_TYPE = 0.4
# ...or, as a part of a long table does, has enough names and few labels besides.
SHARE_OF_THE_TABLE, FEWEST_NAMES_OF_A_PART = 0.75, 4
MANY_NAMES = 10  # with so many, the first share of the table's labels will do, however large the type
VOUCHED_FOR = 2  # matches by meaning that count towards the type, for each match by spelling
ROWS_THAT_TELL_THE_TYPE = 200


class _Fit(NamedTuple):
    """One axis of a table, named by one type."""

    named: list[LabelPath]
    scores: dict[Label, float]  # of each name's best match
    disputes: list[Dispute]


class _Claim(NamedTuple):
    merit: tuple[float, ...]
    place: int  # an entry's
    entry: Entry
    match: Match


def name_table(table: Table, index: Index) -> None:
    """Sets its type, its canonical paths, and what was unmatched or disputed."""
    paths = {"row": table.row_paths, "column": table.column_paths}
    for direction, held in paths.items():
        held.canonical = _any_table_names(direction, held.labels, index)
    if not index.table_types:
        return
    axes = {"row": row_axis(table), "column": column_axis(table)}
    table.table_type, fits = _best_type(axes, index, table.grid.column_count)
    for direction, fit in fits.items():
        held = paths[direction]
        held.canonical = _prefer(fit.named, held.canonical)
        table.disputes += fit.disputes
        table.unmatched += dict.fromkeys(
            (direction, path[-1])
            for place, (path, names) in enumerate(zip(held.labels, held.canonical, strict=True))
            if path and not names[-1] and (direction == "row" or axes[direction].contents(place) != "nothing")
        )


def _any_table_names(direction: str, paths: list[LabelPath], index: Index) -> list[LabelPath]:
    """With no table type to vouch for a near match, only the same spelling counts."""
    names = index.names.get(("", direction))
    if not names:
        blanks = [("",) * length for length in range(max(map(len, paths)) + 1)]
        return [blanks[len(path)] for path in paths]

    def name(text: str, parents: LabelPath) -> str:
        found = names.matches(text, parents) if index.exact(direction, text) else []
        return found[0][1].canonical if found and found[0][0] >= EXACT else ""

    return [tuple([name(text, path[:level]) for level, text in enumerate(path)]) for path in paths]


def _prefer(paths: list[LabelPath], others: list[LabelPath]) -> list[LabelPath]:
    return [
        tuple(a or b for a, b in zip(one, other, strict=True))
        for one, other in zip(paths, others, strict=True)
    ]


def _best_type(axes: dict[str, Axis], index: Index, width: int) -> tuple[str | None, dict[str, _Fit]]:
    """The type that the labels match best, and then lack fewest names of. A tie gives none."""
    texts = {
        direction: {text for path in axes[direction].paths[:most] for text in path}
        for direction, most in (("column", None), ("row", ROWS_THAT_TELL_THE_TYPE))
        if direction in index.directions
    }
    ranked = []
    likely = index.likely_types((direction, text) for direction, held in texts.items() for text in held)
    for table_type, hits in likely.items():
        own = {d: names for d in texts if (names := index.names.get((table_type, d)))}
        needed = {d: _names_needed(len(names.labels), len(texts[d])) for d, names in own.items()}
        if 2 * hits < max(likely.values()) or not any(
            (1 + VOUCHED_FOR) * hits >= needed[d]  # far cheaper, and seldom under the next count
            and (1 + VOUCHED_FOR) * _spelt_names(axes[d].paths, own[d]) >= needed[d]
            for d in own
        ):
            continue
        fits = {
            d: _name_rows(axes[d], names) if d == "row" else _name_columns(axes[d], names, width)
            for d, names in own.items()
        }
        scores = [min(score, EXACT) for fit in fits.values() for score in fit.scores.values()]
        missing = sum(len(names.labels) for names in own.values()) - len(scores)
        if not missing or any(_vouched(fits[d]) >= max(needed[d], 2) for d in own):
            ranked.append(((round(sum(scores), 3), -missing), table_type, fits))
    ranked.sort(key=lambda item: item[0], reverse=True)
    if not ranked or (len(ranked) > 1 and ranked[0][0] == ranked[1][0]):
        return None, {}
    return ranked[0][1:]


def _names_needed(names: int, labels: int) -> float:
    as_a_part = max(SHARE_OF_THE_TABLE * labels, FEWEST_NAMES_OF_A_PART)
    return min(SHARE_OF_THE_TYPE * names, as_a_part, max(SHARE_OF_THE_TYPE * labels, MANY_NAMES))


def _spelt_names(paths: list[LabelPath], names: Names) -> int:
    placed = {(text, path[:n]) for path in paths[:ROWS_THAT_TELL_THE_TYPE] for n, text in enumerate(path)}
    return len({found[0][1] for label in placed if (found := names.matches(*label))})


def _vouched(fit: _Fit) -> int:
    firm = sum(score >= FIRM for score in fit.scores.values())
    return min(len(fit.scores), (1 + VOUCHED_FOR) * firm)


def _clear_best(matches: list[Match]) -> Match | None:
    """A text that fits two names equally well takes neither."""
    if matches and (
        len(matches) == 1
        or matches[0][0] > matches[1][0]
        or matches[0][1].canonical == matches[1][1].canonical
    ):
        return matches[0]
    return None


def spelt_matches(entries: list[Entry], names: Names) -> list[Match | None]:
    """A label that is spelt as one name does not fall back on another if its values contradict that."""
    spelt = []
    for entry in entries:
        found = names.matches(entry.text, entry.parents)
        best = [match for match in found if match[0] == found[0][0]]
        # A column is declared text for the very reason that it looks like figures, as 4100.10 does.
        suitable = [
            (score, label)
            for score, label in best
            if label.suits(entry.holds) >= 0
            or (score >= EXACT and label.value_type == "text" and entry.holds == "decimal")
        ]
        spelt.append(_clear_best(suitable))
    return spelt


def _matches(entries: list[Entry], names: Names) -> list[Match | None]:
    """By spelling, and then by meaning. Those score below any by spelling."""
    matches = spelt_matches(entries, names)
    for place, (chance, label) in match_by_meaning(entries, matches, names).items():
        entry = entries[place]
        if label.suits(entry.holds) >= 0 and not names.matches(entry.text, entry.parents):
            matches[place] = chance * ALIAS * 0.99, label
    return matches


def row_entries(rows: Axis) -> list[Entry]:
    """One for each label in each place. A section does not take a name from a row with values."""
    holds: dict[LabelPath, str] = {}
    for place, path in enumerate(rows.paths):
        for end in range(1, len(path) + 1):
            if holds.setdefault(path[:end], "nothing") == "nothing" and end == len(path):
                holds[path] = rows.contents(place)
    return [Entry(path[-1], path[:-1], held, held == "nothing") for path, held in holds.items()]


def _name_rows(rows: Axis, names: Names) -> _Fit:
    """Rows that are spelt as a name may share it. Any other match needs the name to itself."""
    entries = row_entries(rows)
    matched = [(e, match) for e, match in zip(entries, _matches(entries, names), strict=True) if match]
    claimants = Counter(key[:2] for key in {(e.rivals, match[1], e.text) for e, match in matched})
    kept = {
        (*entry.parents, entry.text): (score, label)
        for entry, (score, label) in matched
        if score >= FIRM or claimants[entry.rivals, label] == 1
    }
    given = {path: label.canonical for path, (_, label) in kept.items()}
    named = [tuple([given.get(path[: n + 1], "") for n in range(len(path))]) for path in rows.paths]
    return _Fit(named, _best_scores(list(kept.values())), [])


def _best_scores(matches: list[Match]) -> dict[Label, float]:
    return {label: score for score, label in sorted(matches, key=lambda match: match[0])}


def column_entries(columns: Axis, names: Names, width: int) -> dict[int, Entry]:
    """By path index. After the empty path, each of the table's heads has `width` paths."""
    entries = {}
    for place, path in enumerate(columns.paths):
        if path:
            start = len(path) - _wrapped_lines(path, names)
            rivals = ((place - 1) // width, path[:start])
            entries[place] = Entry(" ".join(path[start:]), path[:start], columns.contents(place), rivals)
    return entries


def _name_columns(columns: Axis, names: Names, width: int) -> _Fit:
    """Among rival columns, each name goes to the one with the best claim."""
    entries = column_entries(columns, names, width)
    named = [[""] * len(path) for path in columns.paths]
    claims, found = defaultdict(list), []
    for (place, entry), match in zip(entries.items(), _matches(list(entries.values()), names), strict=True):
        for level, text in enumerate(entry.parents):
            if (above := _clear_best(names.matches(text, entry.parents[:level]))) and above[0] >= FIRM:
                named[place][level] = above[1].canonical
                found.append(above)
        if match:
            score, label = match
            is_the_name = spelling_key(entry.text) == spelling_key(label.canonical)
            merit = (score >= FIRM, entry.holds != "nothing", label.suits(entry.holds), score, is_the_name)
            claims[entry.rivals, label.canonical].append(_Claim(merit, place, entry, match))
        if match := match or _clear_best(names.matches(entry.text, entry.parents)):
            found.append(match)
    disputes: list[Dispute] = []
    for rivals in claims.values():
        for claim in _settle(rivals, disputes):
            named[claim.place][-1] = claim.match[1].canonical
    return _Fit(list(map(tuple, named)), _best_scores(found), disputes)


def _wrapped_lines(path: LabelPath, names: Names) -> int:
    """How many of a path's last labels are one heading broken over rows, as "Very" above "Important" is."""
    for count in range(len(path), 1, -1):
        whole, last = names.matches(" ".join(path[-count:])), names.matches(path[-1], path[:-1])
        if (
            whole
            and whole[0][0] >= FIRM
            and (
                not last or (last[0][0] <= EXACT and (last[0][1] is not whole[0][1] or whole[0][0] == EXACT))
            )
        ):
            return count
    return 1


def _settle(rivals: list[_Claim], disputes: list[Dispute]) -> Iterator[_Claim]:
    if any(claim.entry.holds == "text" and "name" in words_of(claim.entry.text) for claim in rivals):
        rivals = [claim for claim in rivals if not _holds_codes(claim)]
    merit = max(claim.merit for claim in rivals)
    level = [claim for claim in rivals if claim.merit == merit]
    if len(level) > 1:
        disputes.append(Dispute(level[0].match[1].canonical, tuple(claim.entry.text for claim in level)))
    # Of one heading written twice, the first will do for names. The wrong figures would not.
    is_repeated = len({spelling_key(claim.entry.text) for claim in level}) == 1
    if len(level) == 1 or (is_repeated and level[0].entry.holds not in ("integer", "decimal")):
        yield level[0]


def _holds_codes(claim: _Claim) -> bool:
    """As "Owner" does where "Owner Name" stands beside it."""
    return claim.entry.holds in ("integer", "mixed") and claim.match[1].expected in ("", "text")

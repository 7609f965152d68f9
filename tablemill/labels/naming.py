"""Give a table its type, and its labels their canonical names, deciding for the table as a whole."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tablemill.core.table import Dispute, LabelPath
from tablemill.labels.index import Index, Match, Names
from tablemill.labels.label import Label
from tablemill.labels.similarity import ALIAS, EXACT, FIRM
from tablemill.labels.wording import spelling_key, words_of

# A table is of a type if, in one direction, it has this share of the type's names...
SHARE_OF_THE_TYPE = 0.4
# ...or, as a part of a long table does, has enough names and few labels besides.
SHARE_OF_THE_TABLE, FEWEST_NAMES_OF_A_PART = 0.75, 4
ROWS_THAT_TELL_THE_TYPE = 200
# One word more makes another thing of a short row label: "Guinea" and "Equatorial Guinea".
FEWEST_WORDS_OF_A_LOOSE_ROW = 4

_TYPES_IN_A_NAME = {
    "date": "date",
    **dict.fromkeys(("amount", "price", "cost", "quantity", "count"), "number"),
}
# What a column may not hold. Whole numbers suit any name, since codes and serial dates are written so.
_CONTRADICTS = {"date": ("text", "decimal"), "number": ("text", "date"), "text": ("date", "decimal")}

# What the column with the given path index holds: "text", "date", "integer", "decimal", "mixed" or "nothing".
Contents = Callable[[int], str]


@dataclass(slots=True)
class Naming:
    table_type: str | None
    rows: list[LabelPath]
    columns: list[LabelPath]
    unmatched: list[tuple[str, str]] = field(default_factory=list)  # axis and label
    disputes: list[Dispute] = field(default_factory=list)


class _Claim(NamedTuple):
    merit: tuple[float, ...]
    place: int  # a path's index
    text: str
    label: Label
    holds: str


def name_labels(
    rows: list[LabelPath], columns: list[LabelPath], contents: Contents, index: Index, width: int
) -> Naming:
    """After the empty path, `columns` has `width` paths for each of the table's heads."""
    table_type = _table_type(rows, columns, index)
    naming = Naming(
        table_type, _any_table_names("row", rows, index), _any_table_names("column", columns, index)
    )
    if table_type is None:
        return naming
    if names := index.names.get((table_type, "column")):
        own_names = _name_columns(columns, width, names, contents, naming.disputes)
        naming.columns = _prefer(own_names, naming.columns)
        naming.unmatched += [
            ("column", path[-1])
            for place, (path, named) in enumerate(zip(columns, naming.columns, strict=True))
            if path and not named[-1] and contents(place) != "nothing"
        ]
    if names := index.names.get((table_type, "row")):
        naming.rows = _prefer(_name_rows(rows, names), naming.rows)
        unnamed = (path[-1] for path, named in zip(rows, naming.rows, strict=True) if path and not named[-1])
        naming.unmatched += [("row", text) for text in dict.fromkeys(unnamed)]
    return naming


def _any_table_names(direction: str, paths: list[LabelPath], index: Index) -> list[LabelPath]:
    """With no table type to vouch for a near match, only the same spelling counts."""
    if ("", direction) not in index.names:
        blanks = [("",) * length for length in range(max(map(len, paths)) + 1)]
        return [blanks[len(path)] for path in paths]
    names = {
        text: next((label.canonical for label in index.exact(direction, text) if not label.table_type), "")
        for text in {text for path in paths for text in path}
    }
    return [tuple([names[text] for text in path]) for path in paths]


def _prefer(paths: list[LabelPath], others: list[LabelPath]) -> list[LabelPath]:
    return [
        tuple(a or b for a, b in zip(one, other, strict=True))
        for one, other in zip(paths, others, strict=True)
    ]


def _table_type(rows: list[LabelPath], columns: list[LabelPath], index: Index) -> str | None:
    if not index.table_types:
        return None
    texts = {
        "row": {text for path in rows[:ROWS_THAT_TELL_THE_TYPE] for text in path}
        if "row" in index.directions
        else set(),
        "column": {text for path in columns for text in path},
    }
    labels = ((direction, text) for direction, held in texts.items() for text in held)
    likely = index.likely_types(labels, fewest=max(2, len(texts["column"]) // 4))
    fits = {table_type: _fit(table_type, texts, index) for table_type in likely}
    ranked = sorted(fits, key=fits.__getitem__, reverse=True)
    if not ranked or not fits[ranked[0]][0] or (len(ranked) > 1 and fits[ranked[0]] == fits[ranked[1]]):
        return None
    return ranked[0]


def _fit(table_type: str, texts: dict[str, set[str]], index: Index) -> tuple[float, int]:
    """How well the table's labels match (0 if too few do), and then how few of the type's are missing."""
    total, missing, enough = 0.0, 0, False
    for direction, held in texts.items():
        if names := index.names.get((table_type, direction)):
            best = sorted(
                (found[0] for text in held if (found := names.matches(text))), key=lambda match: match[0]
            )
            scores = {label: score for score, label in best}
            firm = sum(score >= FIRM for score in scores.values())
            count = firm + min(len(scores) - firm, firm)  # each firm match vouches for one loose one
            total, missing = total + sum(scores.values()), missing + len(names.labels) - len(scores)
            enough |= count >= max(SHARE_OF_THE_TYPE * len(names.labels), 2)
            enough |= count >= max(SHARE_OF_THE_TABLE * len(held), FEWEST_NAMES_OF_A_PART)
    return round(total, 3) if enough or (total >= FIRM and not missing) else 0.0, -missing


def _clear_best(matches: list[Match]) -> Match | None:
    """A text that fits two names equally well takes neither."""
    if matches and (
        len(matches) == 1
        or matches[0][0] > matches[1][0]
        or matches[0][1].canonical == matches[1][1].canonical
    ):
        return matches[0]
    return None


def _name_rows(paths: list[LabelPath], names: Names) -> list[LabelPath]:
    """Rows may share a name, but a loose match takes only a name that no other row has or wants."""
    best = {
        text: match
        for text in {text for path in paths for text in path}
        if (match := _clear_best(names.matches(text)))
    }
    wanted = Counter(label for _, label in best.values())
    named = {
        text: label.canonical
        for text, (score, label) in best.items()
        if score >= FIRM
        or (wanted[label] == 1 and (score >= ALIAS or len(words_of(text)) >= FEWEST_WORDS_OF_A_LOOSE_ROW))
    }
    return [tuple(named.get(text, "") for text in path) for path in paths]


def _name_columns(
    paths: list[LabelPath], width: int, names: Names, contents: Contents, disputes: list[Dispute]
) -> list[LabelPath]:
    """Among the columns under one heading, each name goes to the one with the best claim."""
    claims: dict[tuple[int, LabelPath], list[_Claim]] = defaultdict(list)
    named = []
    for place, path in enumerate(paths):
        wrapped = _wrapped_lines(path, names)
        above = [_clear_best(names.matches(text)) for text in path[:-wrapped]]
        named.append([match[1].canonical if match and match[0] >= FIRM else "" for match in above])
        named[-1] += [""] * (len(path) - len(above))
        if path:
            head = (place - 1) // width
            claims[head, path[:-wrapped]] += _claims(place, " ".join(path[-wrapped:]), names, contents)
    for siblings in claims.values():
        for claim in _settle(siblings, disputes):
            named[claim.place][-1] = claim.label.canonical
    return list(map(tuple, named))


def _wrapped_lines(path: LabelPath, names: Names) -> int:
    """How many of a path's last labels are one heading broken over rows, as "Very" above "Important" is."""
    for count in range(len(path), 1, -1):
        whole, last = names.matches(" ".join(path[-count:])), names.matches(path[-1])
        if (
            whole
            and whole[0][0] >= FIRM
            and (not last or last[0][1] is not whole[0][1] or whole[0][0] == EXACT)
        ):
            return count
    return 1


def _claims(place: int, text: str, names: Names, contents: Contents) -> Iterator[_Claim]:
    matches = names.matches(text)
    holds = contents(place) if matches else ""
    # A heading that firmly means one thing does not fall back on another.
    suitable = [
        (score, label)
        for score, label in matches
        if score == matches[0][0] and holds not in _CONTRADICTS.get(_value_type(label), ())
    ]
    if best := _clear_best(suitable):
        score, label = best
        agrees = _value_type(label) == ("number" if holds in ("integer", "decimal") else holds)
        is_the_name = spelling_key(text) == spelling_key(label.canonical)
        merit = (score >= FIRM, holds != "nothing", agrees, score, is_the_name)
        yield _Claim(merit, place, text, label, holds)


def _value_type(label: Label) -> str:
    """As stated, or else as the name's last word suggests."""
    words = words_of(label.canonical)
    return label.value_type or (_TYPES_IN_A_NAME.get(words[-1], "") if words else "")


def _settle(claims: list[_Claim], disputes: list[Dispute]) -> Iterator[_Claim]:
    by_name = defaultdict(list)
    for claim in claims:
        by_name[claim.label.canonical].append(claim)
    for name, rivals in by_name.items():
        if any(claim.holds == "text" and "name" in words_of(claim.text) for claim in rivals):
            rivals = [claim for claim in rivals if not _holds_codes(claim)]
        merit = max(claim.merit for claim in rivals)
        level = [claim for claim in rivals if claim.merit == merit]
        if len(level) > 1:
            disputes.append(Dispute(name, tuple(claim.text for claim in level)))
        # Of one heading written twice, the first will do for names. The wrong figures would not.
        is_repeated = len({spelling_key(claim.text) for claim in level}) == 1
        if len(level) == 1 or (is_repeated and level[0].holds not in ("integer", "decimal")):
            yield level[0]


def _holds_codes(claim: _Claim) -> bool:
    """As "Supplier" does where "Supplier Name" stands beside it."""
    return claim.holds in ("integer", "mixed") and _value_type(claim.label) in ("", "text")

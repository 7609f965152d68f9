"""The style of an element, from its tag, attributes, class names and CSS."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from tablemill.core.grid import BOLD, CENTRED, FOOTER, HEADING, HEADS_COLUMN, HEADS_ROW, RIGHT, SHADED
from tablemill.readers.html.css import ems, properties

Attributes = dict[str, str | None]

# How an element is shown. An invisible one keeps its place, a collapsed row or column does not, and a spoken
# one is for screen readers alone.
SHOWN, GONE, INVISIBLE, COLLAPSED, SPOKEN = range(5)

# Bits that join those of Grid.styles while a cell is read.
RAISED = 1 << 16
PREFORMATTED = 1 << 17
LOWERED = 1 << 18
STRUCK = 1 << 19
GRID_BITS = RAISED - 1

_TAG_CSS = {
    "display:block": "address article aside blockquote br caption center dd details div dl dt figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr legend li ol option p pre section summary "
    "table td th tr ul",
    "text-decoration:line-through": "del s strike",
    "display:none": "template noscript title iframe object video audio datalist rp rt "
    "annotation annotation-xml dialog",
    "font-weight:bold": "b strong th h1 h2 h3 h4 h5 h6",
    "vertical-align:super": "sup",
    "vertical-align:sub": "sub",
    "margin-left:2.5em": "blockquote dd",
    "padding-left:2.5em": "ul ol",
    "white-space:pre": "pre",
}
_DEFAULTS = {
    tag: ";".join(css for css, tags in _TAG_CSS.items() if tag in tags.split())
    for tag in " ".join(_TAG_CSS.values()).split()
}

# What well-known class names mean, since a crawl has no style sheets. Later lines win, and `--level` is a
# property of our own: the depth that a name states.
_CLASS_CSS = [
    (re.compile(names), css)
    for names, css in {
        r"hidden|hide|d-none|is-hidden|ng-hide|sortkey|visible-xs(-\w+)?|tablesaw-cell-label|ui-table-cell-label"
        r"|mw-editsection|navbar-mini|tooltiptext": "display:none",
        r"(sm|md|lg|xl):hidden|d-(sm|md|lg|xl)-none": "display:none",
        r"(sm|md|lg|xl):(table-\w+|block|inline\S*|flex|grid)|d-(sm|md|lg|xl)-(?!none)\S+"
        r"|visible-(md|lg)\S*": "display:revert",
        r"(\w+-)?(sr-only|visually-?hidden)|screen-?reader(-text|-only)?|show-for-sr|wb-inv|offscreen"
        r"|element-invisible": "clip:rect(0,0,0,0)",
        r"(text-(decoration-)?)?line-through|strike(-?through|out)?|struck": "text-decoration:line-through",
        r"\w+:not-sr-only": "clip:auto",
        r"((font|fw|text|font-weight)-)?(semi)?bold|strong": "font-weight:bold",
        r"(text-|has-text-align-|align-?)?cent(er|re)": "text-align:center",
        r"(text-|has-text-align-|align-?)?right|text-end": "text-align:right",
        r"(?!no|un)\S*indent(ed)?(-small)?|sub-?(row|item|category)|mrgn-lft-sm": "--level:1",
        r"double-?indent|indent-medium|mrgn-lft-md": "--level:2",
        r"triple-?indent|indent-large|mrgn-lft-lg": "--level:3",
    }.items()
]
_LEVEL_CLASS = re.compile(
    r"(?:\S*(?:indent(?:ed)?|level|lvl|depth|(?:pad(?:ding)?|margin)-?left|niveau|nivel|ebene|einzug|retrait)"
    r"|(?:\S+[-_])?(?:sub|stub|ind?|tier|child|[pm]-?l|ps))[-_]?(\d\d?)"
)
_TELLING_CLASS = re.compile("|".join([_LEVEL_CLASS.pattern, *(names.pattern for names, _ in _CLASS_CSS)]))

_TAG_BITS = {"th": HEADING, "thead": HEADS_COLUMN, "tfoot": FOOTER}
_SCOPE_BITS = {
    "col": HEADS_COLUMN, "colgroup": HEADS_COLUMN, "row": HEADS_ROW, "rowgroup": HEADS_ROW,
    "columnheader": HEADING | HEADS_COLUMN, "rowheader": HEADING | HEADS_ROW,
}  # fmt: skip
_ALIGNMENT_BITS = {"center": CENTRED, "middle": CENTRED, "right": RIGHT, "end": RIGHT}
_BOLD = re.compile(r"\b(?:bold|bolder|[6-9]00)\b")
_NO_COLOUR = re.compile(
    r"$|#?fff(fff)?\b|white\b|none|transparent|inherit|initial|unset|url|0|rgba?\(255\W+255\W+255|rgba.*,\s*0\)"
)
OFF_SCREEN_EMS = -50  # text is moved this far left only to hide it
STYLES_REMEMBERED = 4096


@dataclass(frozen=True, slots=True)
class Style:
    """An element's style bits are its parent's `& keeps | sets`."""

    keeps: int
    sets: int
    indent: float
    shown: int
    is_block: bool


@lru_cache(maxsize=STYLES_REMEMBERED)
def style_of(tag: str, class_css: str, sheet_css: str, *attributes: tuple[str, str | None]) -> Style:
    """The `attributes` are without class and id, and so are mostly ones seen before."""
    own = dict(attributes)
    css = [_DEFAULTS.get(tag, ""), class_css]
    css += [f"text-align:{own['align']}"] if own.get("align") and tag not in ("table", "img") else []
    css += [f"background:{own['bgcolor']}"] if own.get("bgcolor") else []
    css += ["display:none"] if "hidden" in own else []
    found = properties(";".join([*css, sheet_css, own.get("style") or ""]))
    keeps, sets = -1, _TAG_BITS.get(tag, 0)
    scope = own.get("scope") or own.get("role")
    if scope and (tag in ("td", "th") or "header" in scope):  # role="row" is no scope
        sets |= _SCOPE_BITS.get(scope.lower(), 0)
    for name, value in found.items():
        decided, bits = _style_bits(name, value)
        keeps, sets = keeps & ~decided, sets & ~decided | bits
    if found.get("position") == "relative" and _is_lifted(found):
        sets |= RAISED
    indent = _left(found, "padding") + ems(found.get("text-indent", ""))
    indent += 0 if tag in ("td", "th") else _left(found, "margin")
    indent += ems(found.get("--level", "") + "em")
    display = found.get("display", "inline")
    is_block = (
        "display:block" in css[0] if display in ("none", "revert") else not display.startswith("inline")
    )
    return Style(keeps, sets, indent, _shown(found, indent, tag), is_block)


@lru_cache(maxsize=STYLES_REMEMBERED)
def css_of_classes(classes: str) -> str:
    names = [name for name in classes.lower().split() if _TELLING_CLASS.fullmatch(name)]
    if not names:
        return ""
    css = [css for pattern, css in _CLASS_CSS if any(map(pattern.fullmatch, names))]
    return ";".join(css + [f"--level:{m[1]}" for m in map(_LEVEL_CLASS.fullmatch, names) if m])


def _style_bits(name: str, value: str) -> tuple[int, int]:
    """Which bits a property decides, and which of those it sets."""
    if name in ("font", "font-weight") and value != "inherit":
        return BOLD, BOLD * bool(_BOLD.search(value))
    if name == "text-align":
        return CENTRED | RIGHT, _ALIGNMENT_BITS.get(value, 0)
    if name in ("background", "background-color"):
        return 0, 0 if _NO_COLOUR.match(value) else SHADED
    if name == "white-space":
        return PREFORMATTED, PREFORMATTED * (value in ("pre", "pre-wrap"))
    if name in ("text-decoration", "text-decoration-line"):  # a child cannot undo its parent's line
        return 0, STRUCK * ("line-through" in value)
    return 0, {"super": RAISED, "sub": LOWERED}.get(value, 0) if name == "vertical-align" else 0


def _is_lifted(found: dict[str, str]) -> bool:
    """Word processors write a superscript as small type, moved up by over a third of its size."""
    return 0 < ems(found.get("font-size", "")) < -3 * ems(found.get("top", ""))


def _left(found: dict[str, str], box: str) -> float:
    """The left padding or margin."""
    length = ""
    for name, value in found.items():
        if name == box and (sides := value.split()):
            length = sides[3] if len(sides) > 3 else sides[:2][-1]
        elif name in (f"{box}-left", f"{box}-inline-start"):
            length = value
    return ems(length)


def _shown(found: dict[str, str], indent: float, tag: str) -> int:
    if found.get("display") == "none":
        return GONE
    if (visibility := found.get("visibility")) in ("hidden", "collapse"):
        return INVISIBLE if visibility == "hidden" else COLLAPSED
    # Only a span: larger elements use these to lay out, or to fade in, children that are seen.
    faded = (found.get("opacity"), found.get("font-size", "").removesuffix("px"))
    if tag == "span" and (
        "0" in faded
        or (found.get("color") == "transparent" and not any("background" in name for name in found))
    ):
        return INVISIBLE
    is_clipped = found.get("clip", "").startswith(("rect(0", "rect(1px"))
    return SPOKEN if is_clipped or min(indent, ems(found.get("left", ""))) < OFF_SCREEN_EMS else SHOWN

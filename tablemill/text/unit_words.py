"""The words that announce a unit or scale."""

import re

# A heading or key, such as "Unit".
NAMES_UNITS = re.compile(
    r"\W*(?:units?(?: of measure\w*)?|uom|measure|(?:maß|mass|mengen)?einheit|unités?|unidade?s?|unità"
    r"|eenheid|enhet|currency|ccy|währung|devise|moneda|moeda|valuta|单位|單位|単位|단위|币种"
    r"|ед\w*\.? ?изм\w*|scale|scalar.factor|power.?code|multiplier|magnitude|unit.mult\w*)\W*",
    re.I,
)
# A line of its own, such as "All figures in thousands."
STATES_UNITS = re.compile(r"\(?(?:all )?(?:amounts|figures|values) (?:are (?:\w+ )?)?in .{1,60}", re.I)

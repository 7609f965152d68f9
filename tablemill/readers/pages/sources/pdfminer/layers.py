"""Which optional content, or layers, a viewer shows when it opens a document."""

from __future__ import annotations

from typing import Any

from pdfminer.pdftypes import dict_value, list_value, resolve1

from tablemill.readers.pages.sources.pdfminer.values import text_of


class Layers:
    def __init__(self, catalog: dict[str, Any]) -> None:
        default = dict_value(dict_value(catalog.get("OCProperties")).get("D"))
        self.base = text_of(default.get("BaseState")) != "OFF"
        self.states = {
            getattr(group, "objid", None): key == "ON"
            for key in ("ON", "OFF")
            for group in list_value(default.get(key))
        }

    def shows(self, reference: Any) -> bool:
        """Whether content that names this group, or this rule over groups, is shown."""
        if not (group := dict_value(reference)):
            return True
        if text_of(group.get("Type")) != "OCMD":
            usage = text_of(dict_value(dict_value(group.get("Usage")).get("View")).get("ViewState"))
            return usage != "OFF" and self.states.get(getattr(reference, "objid", 0), self.base)
        if "VE" in group:
            return self._holds(group["VE"])
        members = group.get("OCGs")
        states = [self.shows(each) for each in (list_value(members) or [members] * bool(dict_value(members)))]
        policies = {"AllOn": all(states), "AnyOff": not all(states), "AllOff": not any(states)}
        return not states or policies.get(text_of(group.get("P")), any(states))

    def _holds(self, expression: Any) -> bool:
        if not isinstance(resolve1(expression), list):
            return self.shows(expression)
        operator, *operands = resolve1(expression)
        states = list(map(self._holds, operands))
        return {"And": all(states), "Not": not any(states)}.get(text_of(operator), any(states))

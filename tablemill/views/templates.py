"""The templates, style sheets and scripts in assets/, and the policy under which a browser runs them."""

from __future__ import annotations

import base64
import hashlib
import re
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from tablemill.core.version import VERSION
from tablemill.export.display import counted, printable

ASSETS = Path(__file__).with_name("assets")

_IMPORT = re.compile(r'^import (?:{[^}]*} from )?"\./([\w.-]+)";\n', re.M)


def render(template: str, /, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def asset(*names: str) -> Markup:
    return Markup("\n".join((ASSETS / name).read_text(encoding="utf-8") for name in names))


@cache
def bundle(name: str) -> Markup:
    """A module of assets/scripts/ after those that it imports, as one script, so that a page is one file."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in modules:
            source = str(asset(f"scripts/{name}"))
            for imported in _IMPORT.findall(source):
                add(imported)
            modules[name] = _IMPORT.sub("", source)

    add(name)
    return Markup("\n".join(modules.values()))


def policy(script: str, served: bool) -> str:
    """Should escaping ever fail, a page still runs no script but its own, and loads nothing."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    own = "'self'" if served else "'none'"
    return (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; "
        f"base-uri 'none'; connect-src {own}; form-action {own}"
    )


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _shown(value: Any) -> Any:
    return printable(value) if type(value) is str else value


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS),
        autoescape=True,
        finalize=_shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(asset=asset, bundle=bundle, policy=policy, counted=counted, version=VERSION)
    environment.filters.update(grouped="{:,}".format, sentence=sentence)
    return environment

"""The one Jinja environment. It escapes every value, so a user's text stays text."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from .wording import counted, percent, shorten

ROOT = Path(__file__).parents[2]

ENVIRONMENT = Environment(
    loader=FileSystemLoader([ROOT / "engine", ROOT / "pages"]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
ENVIRONMENT.filters |= {"counted": counted, "percent": percent, "shorten": shorten}
ENVIRONMENT.filters["thousands"] = "{:,}".format


def render(path: str, /, **values: Any) -> Markup:
    """Fill a .jinja file, named from engine/ or pages/, such as "export/report.jinja"."""
    return Markup(ENVIRONMENT.get_template(path).render(values))


def snippet(source: str, /, **values: Any) -> Markup:
    """Fill a short template that is written in the code. Only `values` may hold a user's text."""
    return Markup(_compile(source).render(values))


@cache
def _compile(source: str) -> Template:
    return ENVIRONMENT.from_string(source)

"""Widgets that a link can set. `engine/teaching/controls.py` lists them for each page."""

from collections.abc import Container
from typing import Any

from engine.teaching.controls import CONTROLS

from . import say
from .controls import bound
from .session import widgets

SCOPES, BY_LINK = "scopes", "set by a link"


def value(name: str, default: Any, allowed: Container | None = None) -> Any:
    """Return what was chosen, for as long as that is in `allowed`."""
    values = widgets()
    chosen = values.get(name, default)
    parts = chosen if isinstance(chosen, list) else [chosen]
    if chosen != default and allowed is not None and not all(part in allowed for part in parts):
        if values.get(BY_LINK, {}).pop(name, None) == chosen:
            say.note(f"The link's {name} is not among the choices here, so it was left out.")
        chosen = default
    if chosen == default:
        values.pop(name, None)
    return chosen


def store(name: str, new: Any) -> None:
    widgets()[name] = new


def linked(name: str, default: Any, allowed: Container | None = None) -> dict[str, Any]:
    """Bind a widget whose value is in the address, unless it is the default."""
    return bound(name, value(name, default, allowed), lambda new: store(name, new))


def hold_for(scope: object, *names: str) -> None:
    """Forget these controls when `scope` changes: the corpus or the run that they were set for."""
    scopes = widgets().setdefault(SCOPES, {})
    for name in names:
        if scopes.get(name, scope) != scope:
            widgets().pop(name, None)
        scopes[name] = scope


def set_by_link(page: str, controls: dict[str, Any]) -> None:
    """Set these controls. The page's others go back to their defaults."""
    values = widgets()
    for name in CONTROLS.get(page, {}):
        values.pop(name, None)
        values.get(SCOPES, {}).pop(name, None)
    values.update(controls | {BY_LINK: dict(controls)})

"""Let a command take a dataclass of options as one parameter, so that commands can share them."""

import dataclasses
import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any


def expand(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer must see it, with each dataclass parameter replaced by its fields."""
    groups: dict[str, Any] = {}
    flat: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        kind: Any = parameter.annotation
        if dataclasses.is_dataclass(kind):
            groups[name] = kind
            flat += inspect.signature(groups[name]).parameters.values()
        else:
            flat.append(parameter)

    @wraps(command)
    def run(**values: Any) -> None:
        built = {
            name: kind(**{field.name: values.pop(field.name) for field in dataclasses.fields(kind)})
            for name, kind in groups.items()
        }
        command(**built, **values)

    run.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run

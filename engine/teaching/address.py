"""A view of a sample as the fields of an address, and back.

An address holds numbers and names that the project itself offers: never a path, or a user's words.
Where a view rests on such a thing, the field says `own`.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

import numpy as np

from ..attentive.seeds import read_seeds
from ..attentive.settings import PRESETS, UPDATES, GuideSettings
from ..core.catalog import DEFAULT_MODEL, MODELS, offer
from ..core.errors import TextstrataError
from ..corpus.samples import SAMPLES, Sample
from ..embedding.layers import EncoderConfig
from ..ensemble.settings import METHODS, Settings
from ..runtime import limits
from .lesson.choices import Choices

T = TypeVar("T", bound=str)
Fields = Mapping[str, str]

OWN, AUTO = "own", "auto"
LESSON = {("" if f.name == "step" else "lesson_") + f.name: f.name for f in fields(Choices)}
ENSEMBLE = ("method", "k", "range", "dimensions", "tau", "themes")
GUIDE = ("keywords", "preset", "update", "epochs")
SAMPLE = ("sample", "seed", "model", "whole", "exact", "level", *ENSEMBLE, *GUIDE)
WHOLE, DECIMAL = "[0-9]{1,10}", r"[0-9]{1,10}(\.[0-9]{1,20})?"


@dataclass(frozen=True)
class View:
    """A sample, and the settings of the method in view."""

    sample: Sample
    settings: Settings | GuideSettings
    notes: tuple[str, ...] = ()
    """Where it must differ from what the link's author saw."""
    level: int | None = None
    """Of the tree, from 0, if it is not the run's default. An address counts from 1."""
    themes: bool = False


def write_view(view: View) -> dict[str, str]:
    """Write a view as fields. Those at their defaults are left out, but for the method and k."""
    settings, encoder = view.settings, view.settings.encoder
    if isinstance(settings, GuideSettings):
        written = _guide_fields(view.sample, settings)
    else:
        written = {"method": settings.method, "dimensions": settings.dimensions}
        if settings.k_range:
            written["range"] = "{}-{}".format(*settings.k_range)
        else:
            written["k"] = settings.k or AUTO
        written["tau"] = settings.tau
    known = offer(encoder.model)
    if not known or known.name != DEFAULT_MODEL:
        written["model"] = short_name(known.name) if known else OWN
    rest = {"seed": settings.seed, "whole": encoder.whole, "exact": encoder.exact}
    rest |= {"themes": view.themes, "level": 0 if view.level is None else view.level + 1}
    written |= {name: value for name, value in rest.items() if value}
    return _spelt({"sample": view.sample.name, **written})


def _guide_fields(sample: Sample, guide: GuideSettings) -> dict[str, Any]:
    recipe = guide.recipe
    preset = next(
        (
            name
            for name, base in PRESETS.items()
            if replace(base, update=recipe.update, epochs=recipe.epochs) == recipe
        ),
        OWN,
    )
    base = PRESETS.get(preset, PRESETS["stable"])  # type: ignore[call-overload]
    is_custom = guide.seeds and guide.seeds != read_seeds(sample.keywords)
    return {
        "keywords": OWN if is_custom else "sample" if guide.seeds else "none",
        "k": None if guide.seeds else guide.k,
        "preset": OWN if guide.vectors else None if preset == "stable" else preset,
        "update": None if recipe.update == base.update else recipe.update,
        "epochs": None if recipe.epochs == base.epochs else recipe.epochs,
    }


def read_view(given: Fields, in_use: str = DEFAULT_MODEL) -> View:
    """Read a view from fields, or raise. With `keywords` it is one of the attentive model.

    `in_use` is the visitor's model, which `model=own` leaves in place.
    """
    sample = SAMPLES[_one_of(given, "sample", SAMPLES, "news")]
    model = (
        in_use if given.get("model") == OWN else offered_model(given.get("model", DEFAULT_MODEL))
    )
    encoder = EncoderConfig(model, whole=_flag(given, "whole"), exact=_flag(given, "exact"))
    seed = _whole(given, "seed") or 0
    if "keywords" in given:
        settings: Settings | GuideSettings = _guide(given, sample, seed, encoder)
    else:
        settings = _ensemble(given, sample, seed, encoder)
    settings.check(sample.corpus().texts.n_distinct)
    lacking = {
        "model": "a model of their own, which a link cannot name. Yours is used instead.",
        "keywords": "keywords of their own, which a link does not carry. These are the sample's.",
        "preset": "training settings that a link does not carry. These are the usual ones.",
    }
    notes = (f"The link's author used {why}" for f, why in lacking.items() if given.get(f) == OWN)
    level = _matching(given, "level", "[1-9][0-9]?", "a level of the tree, from 1")
    return View(
        sample, settings, tuple(notes), int(level) - 1 if level else None, _flag(given, "themes")
    )


def _ensemble(given: Fields, sample: Sample, seed: int, encoder: EncoderConfig) -> Settings:
    _refuse(given, GUIDE, "needs keywords=sample or keywords=none beside it")
    k_range = None
    if ends := _matching(given, "range", f"{WHOLE}-{WHOLE}", "two whole numbers, such as 2-12"):
        low, high = map(int, ends.split("-"))
        k_range = low, high
    k = _matching(given, "k", f"{WHOLE}|{AUTO}", f"a whole number, or {AUTO}")
    tau = _decimal(given, "tau")
    usual = "paper" if tau is not None else Settings().method
    return Settings(
        method=_one_of(given, "method", METHODS, usual),  # type: ignore[arg-type]
        k=None if k == AUTO else int(k) if k else None if k_range else sample.k,
        k_range=k_range,
        dimensions=_whole(given, "dimensions"),
        tau=tau,
        seed=seed,
        encoder=encoder,
    )


def _guide(given: Fields, sample: Sample, seed: int, encoder: EncoderConfig) -> GuideSettings:
    seeded = _one_of(given, "keywords", ("sample", "none", OWN), "sample") != "none"
    _refuse(given, [f for f in ENSEMBLE if seeded or f != "k"], "does not go with keywords")
    preset = "stable" if given.get("preset") == OWN else _one_of(given, "preset", PRESETS, "stable")
    recipe = PRESETS[preset]  # type: ignore[index]
    epochs, k = _whole(given, "epochs"), _whole(given, "k")
    return GuideSettings(
        seeds=read_seeds(sample.keywords) if seeded else (),
        k=None if seeded else sample.k if k is None else k,
        seed=seed,
        encoder=encoder,
        recipe=replace(
            recipe,
            update=_one_of(given, "update", UPDATES, recipe.update),
            epochs=recipe.epochs if epochs is None else epochs,
        ),
    )


def offered_model(name: str, field: str = "model") -> str:
    """Return an offered model's full name. Nothing else is looked up, such as a folder."""
    if not (known := offer(name)):
        names = (short_name(model.name) for model in MODELS if limits.may_use(model.name))
        raise wrong(field, name, f"one of {', '.join(names)}")
    limits.check_model(known.name)
    return known.name


def write_lesson(choices: Choices) -> dict[str, str]:
    """Return the choices that were changed."""
    now, usual = vars(choices), vars(Choices())
    return _spelt({field: now[name] for field, name in LESSON.items() if now[name] != usual[name]})


def read_lesson(given: Fields) -> Choices:
    readers: dict[str, Any] = {"tau": _decimal, "trained": _flag}
    named = {field: name for field, name in LESSON.items() if field in given}
    choices = Choices(**{n: readers.get(n, _whole)(given, field) for field, n in named.items()})
    choices.check()
    return choices


def _spelt(values: Mapping[str, Any]) -> dict[str, str]:
    def spell(value: Any) -> str:
        if isinstance(value, float):
            return np.format_float_positional(value, trim="-")
        return str(int(value) if isinstance(value, bool) else value)

    return {name: spell(value) for name, value in values.items() if value is not None}


def short_name(model: str) -> str:
    return model.split("/")[1]


def wrong(name: str, value: str, wanted: str) -> TextstrataError:
    shown = value if len(value) <= 40 else value[:39] + "…"
    return TextstrataError(f"Its {name} is '{shown}'. Give {wanted}.")


def _refuse(given: Fields, names: Collection[str], why: str) -> None:
    if name := next((name for name in names if name in given), None):
        raise TextstrataError(f"Its {name} {why}. Take it out of the address.")


def _matching(given: Fields, name: str, pattern: str, wanted: str) -> str | None:
    if name in given and not re.fullmatch(pattern, given[name]):
        raise wrong(name, given[name], wanted)
    return given.get(name)


def _whole(given: Fields, name: str) -> int | None:
    return int(text) if (text := _matching(given, name, WHOLE, "a whole number")) else None


def _decimal(given: Fields, name: str) -> float | None:
    text = _matching(given, name, DECIMAL, "a number from 0 up, such as 2.5")
    return float(text) if text else None


def _flag(given: Fields, name: str) -> bool:
    return _one_of(given, name, ("0", "1"), "0") == "1"


def _one_of(given: Fields, name: str, options: Collection[T], default: T) -> T:
    value = given.get(name, default)
    for option in options:
        if option == value:
            return option
    raise wrong(name, value, f"one of {', '.join(options)}")

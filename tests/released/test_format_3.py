"""Format 3 stores the engine's own fields by name, so a renamed one would be lost in silence."""

import dataclasses
import json
import typing
from pathlib import Path

from engine.attentive.guided import Guided
from engine.core.clustering import Tree
from engine.core.units import Units
from engine.ensemble.consensus import Consensus
from engine.pipeline.run import Batches, Run
from engine.storage.manifest import Manifest
from engine.storage.parts import PARTS, Table

FROZEN = Path(__file__).with_name("version-3-fields.json")


def stored_fields():
    fields = {}

    def walk(kind):
        for argument in typing.get_args(kind):
            walk(argument)
        if dataclasses.is_dataclass(kind) and kind not in (Run, Table, *fields):
            fields[kind] = dataclasses.fields(kind)
            for hint in typing.get_type_hints(kind).values():
                walk(hint)

    for kind in (Manifest, *PARTS, Units, Tree, Consensus, Guided, Batches):
        walk(kind)
    return {kind.__name__: listed for kind, listed in fields.items()}


def test_no_stored_field_is_renamed_and_a_new_one_has_a_default():
    now = stored_fields()
    for kind, names in json.loads(FROZEN.read_text()).items():
        assert set(names.split()) <= {field.name for field in now[kind]}, kind
        for field in now[kind]:
            is_required = field.default is field.default_factory is dataclasses.MISSING
            assert field.name in names.split() or not is_required, (kind, field.name)

"""A result as the JSON that `--json` prints."""

from dataclasses import asdict
from typing import Any

from ..project.result import Result


def summary(result: Result) -> dict[str, Any]:
    corpus, sizes = result.corpus, result.counts
    listed = [c for c in range(len(sizes)) if sizes[c] or not result.is_edited]
    return {
        "rows": len(corpus.table),
        "documents": len(corpus),
        "text_columns": list(corpus.text_columns),
        "label_column": corpus.label_column,
        **result.details,
        "k": len(listed),
        "clusters": [_cluster(result, c) | _mark(result, c) for c in listed],
        "level": result.level + 1,
        "levels": [_level(result.at_level(i)) for i in range(len(result.tree.levels))],
        **(_passages(result) if result.has_themes else {}),
        "set_aside": result.n_aside,
        "edited": result.is_edited,
        "scores": asdict(result.scores) if result.scores else None,
        "warnings": list(map(str, result.notices)),
    }


def _cluster(result: Result, c: int) -> dict[str, Any]:
    """Describe a cluster, with its description if a person or a language model gave one."""
    entry = {"cluster": c, "name": result.names[c], "size": int(result.counts[c])}
    return entry | (
        {"description": line} if (line := result.clustering.descriptions.get(c)) else {}
    )


def _mark(result: Result, c: int) -> dict[str, Any]:
    if not (mark := result.marks.get(c)):
        return {}
    return {"template": mark.template} if mark.template else {"language": mark.language}


def _level(result: Result) -> list[dict[str, Any]]:
    parents, firmness = result.tree.parents(result.level), result.clustering.firmness
    return [
        _cluster(result, c) | {"parent": parents.get(c), "firmness": firmness.get(c)}
        for c in sorted(result.clustering.in_use)
    ]


def _passages(result: Result) -> dict[str, Any]:
    filler = result.units.filler
    return {
        "passages": len(result.units),
        "filler": 0 if filler is None else len(filler),
        "no_theme": int((result.membership().sum(axis=1) == 0).sum()),
        "estimated_f1": result.details.get("estimated_f1"),
    }

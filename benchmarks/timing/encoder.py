"""All layers into the cache, against sentence-transformers' last layer. Both models are loaded."""

import json
import os
import sys
import tempfile
import time
from statistics import median

import numpy as np

from benchmarks.common import corpus
from engine.core.arrays import unit
from engine.embedding.layers import EncoderConfig, embed

from .measure import Plan, Row, timed


def rows(plan: Plan) -> list[Row]:
    extracts = {
        name: list(dict.fromkeys(corpus(plan.folder, name, size).texts))
        for name, size in (("bbc", plan.bbc), ("agnews-4000", plan.agnews))
    }
    (file := plan.new_folder() / "texts.json").write_text(json.dumps(extracts))
    run = timed(plan, "-m", __name__, plan.model, file, plan.repeats)
    return [
        Row(
            f"Encoder ({m['backend']}), all layers, against sentence-transformers' last layer "
            f"({len(extracts[name]):,} of {name})",
            f"{m['theirs'] / m['ours']:.2f}× ({m['ours']:.1f} s against {m['theirs']:.1f} s; "
            f"least cosine {m['cosine']:.4f})",
        )
        for name, m in json.loads(run.output).items()
    ]


def compare(model: str, file: str, repeats: str) -> None:
    """The two take turns in one process, and the medians are printed as JSON."""
    from sentence_transformers import SentenceTransformer

    peer, encoder, measured = SentenceTransformer(model), EncoderConfig(model), {}
    with open(file) as extracts:
        corpora = json.load(extracts)
    for name, texts in corpora.items():
        ours, theirs = [], []
        for _ in range(int(repeats)):
            with tempfile.TemporaryDirectory() as os.environ["TEXTSTRATA_CACHE"]:
                embed(["Warm up."], encoder)
                peer.encode(["Warm up."])
                began = time.perf_counter()
                x = embed(texts, encoder)
                ours.append((between := time.perf_counter()) - began)
                last = peer.encode(texts)
                theirs.append(time.perf_counter() - between)
                cosines = np.sum(unit(x.layer(x.n_layers)) * unit(last), axis=1)
        times = {"ours": median(ours), "theirs": median(theirs)}
        measured[name] = times | {"backend": x.backend, "cosine": float(cosines.min())}
    print(json.dumps(measured))


if __name__ == "__main__":
    compare(*sys.argv[1:])

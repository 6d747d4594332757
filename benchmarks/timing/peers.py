"""BERTopic with its defaults, as its own process: peers.py MODEL IN.csv VECTORS.npy OUT.csv

The vectors are computed and saved unless their file exists. Stages are named on stderr.
"""

import sys
from pathlib import Path
from typing import Any


def stage(name: str) -> None:
    print(name, file=sys.stderr, flush=True)


def main(model: str, source: str, kept: str, out: str) -> None:
    import numpy as np
    import pandas as pd
    from bertopic import BERTopic

    frame = pd.read_csv(source, keep_default_na=False)
    texts, topics = frame["text"].tolist(), BERTopic()
    if not Path(kept).exists():
        from sentence_transformers import SentenceTransformer

        stage("Embedding")
        np.save(kept, SentenceTransformer(model).encode(texts))

    def announce(step: str, name: str) -> None:
        method = getattr(topics, step)

        def announced(*arguments: Any, **options: Any) -> Any:
            stage(name)
            return method(*arguments, **options)

        setattr(topics, step, announced)

    announce("_reduce_dimensionality", "UMAP")
    announce("_cluster_embeddings", "HDBSCAN and topic words")
    frame["topic"] = topics.fit_transform(texts, np.load(kept))[0]
    frame.to_csv(out, index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])

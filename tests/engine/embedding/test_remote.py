import os
import signal
import socket
from dataclasses import replace

import numpy as np
import pytest

from engine import TextstrataError
from engine.embedding import layers, remote
from engine.embedding.checkpoint import locate
from engine.embedding.layers import EncoderConfig, embed, resolved
from engine.embedding.remote import embed_on, pool_block
from engine.runtime import cache as cache_folder
from tests.support import ROOT, topic_rows

distributed = pytest.importorskip("distributed")
TEXTS = [text for text, _ in topic_rows(100)]


def local_cluster(workers):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=bool(workers),
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    )


def stacked(x):
    return np.stack([x.layer(number) for number in x.numbers])


def test_a_cluster_that_loses_a_worker_gives_the_local_result(wide, cli, topics_csv, monkeypatch):
    encoder = resolved(EncoderConfig(wide))
    local = stacked(embed(TEXTS, encoder))
    cache_folder.clear()
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setattr(remote, "TASK_TEXTS", 10)
    monkeypatch.setattr(layers, "pool_texts", None)  # nothing may be embedded here
    with local_cluster(2) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        workers, killed = client.run(os.getpid), []

        def kill_midway(stage, done, total):
            if stage == "Reading the texts" and done > total / 3 and not killed:
                killed.append(next(iter(workers)))
                os.kill(workers[killed[0]], getattr(signal, "SIGKILL", signal.SIGTERM))

        embed_on(cluster.scheduler_address, TEXTS, encoder, kill_midway)
        assert len(workers) == 2
        assert killed[0] not in client.nthreads()
        np.testing.assert_array_equal(stacked(embed(TEXTS, encoder)), local)
        topics_csv.write_text(topics_csv.read_text().replace(".", ""))
        options = ("--model", wide, "--k", 3, "--scheduler", cluster.scheduler_address, "--json")
        assert cli("cluster", topics_csv, *options).json["documents"] == 60


def test_a_worker_refuses_to_make_other_vectors_than_the_client_would(wide):
    encoder = resolved(EncoderConfig(wide))
    with pytest.raises(TextstrataError, match="another revision"):
        pool_block(TEXTS, encoder, "older")
    with pytest.raises(TextstrataError, match="--exact"):
        pool_block(TEXTS, replace(encoder, backend="float16"), locate(wide).revision)


def test_a_cluster_without_workers_is_not_waited_for_forever(wide, monkeypatch):
    monkeypatch.setattr(remote, "WORKERLESS_SECONDS", 0)
    with local_cluster(0) as cluster, pytest.raises(TextstrataError, match="no workers"):
        embed_on(cluster.scheduler_address, TEXTS, EncoderConfig(wide))


def test_an_address_where_nothing_answers_is_named(wide, monkeypatch):
    monkeypatch.setattr(remote, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{unused.getsockname()[1]}", "what://", ""):
            with pytest.raises(TextstrataError, match="No Dask scheduler"):
                embed_on(address, TEXTS, EncoderConfig(wide))

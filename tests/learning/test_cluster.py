import threading
import time

import pytest
from distributed import Client, LocalCluster

import wordorder


def test_a_cluster_that_loses_a_worker_gives_the_local_grammar(tmp_path):
    wordorder.Treebank.concat([wordorder.sample()] * 8).write(tmp_path / "corpus.conllu")
    local = wordorder.learn(tmp_path / "corpus.conllu", preferences=False)
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        stopped_in_mid_run = threading.Event()

        def stop_a_busy_worker():
            while not (busy := [address for address, tasks in client.processing().items() if tasks]):
                time.sleep(0.01)
            address = busy[0]
            next(it for it in cluster.workers.values() if it.worker_address == address).process.process._process.kill()
            stopped_in_mid_run.set()

        threading.Thread(target=stop_a_busy_worker, daemon=True).start()
        corpus = wordorder.Corpus(tmp_path / "corpus.conllu", shard_bytes=40_000)
        remote = wordorder.learn(corpus, preferences=False, scheduler=cluster.scheduler_address)
        assert stopped_in_mid_run.is_set()
    assert remote.stored.to_bytes() == local.stored.to_bytes()


def test_an_address_that_is_none():
    with pytest.raises(wordorder.InputError, match="no Dask scheduler answers"):
        wordorder.learn(wordorder.sample(), scheduler="nonsense://127.0.0.1:1")

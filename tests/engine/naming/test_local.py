"""Names by a model on this machine. A hand-built model gives one fixed reply to any prompt."""

import subprocess
import sys

import pytest

from engine import Result, TextstrataError
from engine.naming import local
from engine.naming.chat import language_model
from engine.project.model_names import adopt, ask
from engine.project.naming import reword
from tests.chat_server import SHAPE
from tests.handmade import fixed, topic_project


def test_a_local_model_names_what_passes_the_check_and_spares_a_persons_name(parrot, cli, tmp_path):
    project = topic_project()
    result = Result(project.finished(), project)
    with pytest.warns(UserWarning, match="2 names did not pass the check"):
        named = result.named_by_llm("local", parrot)
    assert named.names == ("Bread or soup", *result.names[1:])
    assert named.descriptions[0] == "Meals."

    mine = fixed(project, reword, {0: "Mine"}, {})
    Result(mine.finished(), mine).save(path := tmp_path / "mine.strata")
    run = cli("export", path, "--llm", "local", "--llm-model", parrot, "--json")
    assert "nothing is downloaded" in run.err
    assert [run.json["clusters"][0][part] for part in ("name", "description")] == ["Mine", "Meals."]


class Stop(Exception):
    pass


def test_chats_that_share_a_sequence_get_the_replies_that_they_get_alone():
    import torch
    from transformers import LlamaConfig, LlamaForCausalLM

    torch.manual_seed(0)
    config = LlamaConfig(vocab_size=50, num_hidden_layers=2, initializer_range=0.5, **SHAPE)
    model, shared, chats = LlamaForCausalLM(config).eval(), [3, 4, 5], [[6, 7], [8], [9, 10, 11]]

    def alone(tokens):
        for _ in range(5):
            tokens = [*tokens, int(model(torch.tensor([tokens])).logits[0, -1].argmax())]
        return tokens[-5:]

    writer = local._Writer(model)
    writer.read(shared, [local.SHARED] * len(shared))
    for batch in (chats[:2], chats[1:]):
        replies = writer.write(batch, -1, lambda share: None)
        assert [reply[:5] for reply in replies] == [alone(shared + chat) for chat in batch]


def test_stopping_ends_the_download(monkeypatch):
    processes, start = [], subprocess.Popen

    def stand_in(command, **options):
        processes.append(start([sys.executable, "-c", "import time; time.sleep(60)"], **options))
        return processes[-1]

    def stop(stage, done, total):
        raise Stop

    monkeypatch.setattr(subprocess, "Popen", stand_in)
    with pytest.raises(Stop):
        local.LocalModel("nobody/nothing")._folder(stop)
    assert processes[-1].returncode not in (None, 0)


def test_a_stopped_call_resumes_with_the_prompts_that_are_left(llm):
    result, model, received = topic_project().result(), language_model(llm.address), {}

    def stop_after_one(stage, done, total):
        if received:
            raise Stop

    with pytest.raises(Stop):
        ask(model, result, stop_after_one, received)
    edit, _ = adopt(result, ask(model, result, received=received))
    assert len(edit.changes[0].names) == len(llm.asked) == 3


def test_the_download_is_announced_with_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    assert f"{local.DEFAULT_MODEL} (3.4 GB)" in language_model("local").download_notice()


def test_an_encoder_is_refused_as_a_writer(tiny):
    project = topic_project()
    with pytest.raises(TextstrataError, match="no chat template"):
        Result(project.finished(), project).named_by_llm("local", tiny)

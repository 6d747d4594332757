"""Names by a model on this machine. A hand-built model gives one fixed reply to any prompt."""

import subprocess
from itertools import pairwise

import pytest

from engine import Result, TextstrataError
from engine.naming import local
from engine.naming.chat import language_model
from engine.project.model_names import adopt, ask
from engine.project.naming import reword
from tests.handmade import fixed, topic_project

REPLY = ("Name:", "Bread", "or", "soup", "\n", "Description:", "Meals.", "</s>")


@pytest.fixture(scope="session")
def parrot(tmp_path_factory):
    """The folder of a Llama whose layers do nothing, and in which each word predicts the next."""
    import torch
    from tokenizers import Regex, Tokenizer, models, pre_tokenizers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    vocabulary = {word: i for i, word in enumerate(("<unk>", "<s>", *REPLY))}
    words = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    words.pre_tokenizer = pre_tokenizers.Split(Regex(" "), "removed")
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=words, unk_token="<unk>", bos_token="<s>", eos_token="</s>"
    )
    tokenizer.chat_template = "{% for m in messages %}<s> {{ m.content }} </s> {% endfor %}"
    shape = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(vocabulary), num_hidden_layers=1, **shape))
    with torch.no_grad():
        model.model.layers[0].self_attn.o_proj.weight.zero_()
        model.model.layers[0].mlp.down_proj.weight.zero_()
        model.model.embed_tokens.weight.copy_(torch.eye(len(vocabulary), 16))
        model.lm_head.weight.zero_()
        for word, following in pairwise(REPLY):
            model.lm_head.weight[vocabulary[following], vocabulary[word]] = 1
    model.save_pretrained(folder := tmp_path_factory.mktemp("parrot"))
    tokenizer.save_pretrained(folder)
    return str(folder)


def test_a_local_model_names_what_passes_the_check_and_spares_a_persons_name(
    parrot, cli, tmp_path, monkeypatch
):
    project = topic_project()
    result = Result(project.finished(), project)
    with pytest.warns(UserWarning, match="2 names did not pass the check"):
        named = result.named_by_llm("local", parrot)
    assert named.names == ("Bread or soup", *result.names[1:])
    assert named.descriptions[0] == "Meals."

    monkeypatch.delattr(local, "_run")  # the model is prepared only once
    mine = fixed(project, reword, {0: "Mine"}, {})
    Result(mine.finished(), mine).save(path := tmp_path / "mine.strata")
    run = cli("export", path, "--llm", "local", "--llm-model", parrot, "--json")
    assert "nothing is downloaded" in run.err
    assert [run.json["clusters"][0][part] for part in ("name", "description")] == ["Mine", "Meals."]


class Stop(Exception):
    pass


def test_stopping_ends_the_process_that_prepares_the_model(parrot, monkeypatch):
    processes, start = [], subprocess.Popen

    def note(*arguments, **options):
        processes.append(start(*arguments, **options))
        return processes[-1]

    def stop_preparing(stage, done, total):
        if stage.startswith("Preparing"):
            raise Stop

    monkeypatch.setattr(subprocess, "Popen", note)
    with pytest.raises(Stop):
        ask(language_model("local", parrot), topic_project().result(), stop_preparing)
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

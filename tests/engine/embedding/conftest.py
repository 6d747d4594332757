"""Random models that are just wide enough for the fast paths."""

import pytest

WIDE = {
    "hidden_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": 192,
    "max_position_embeddings": 200,
}
ODD_NAMES = {
    "distilbert": {"hidden_dim": 192},
    "t5": {"d_ff": 192, "d_kv": 32},
    "gpt2": {"bos_token_id": 0, "eos_token_id": 0},
}


@pytest.fixture(scope="session")
def build_model(tiny, tmp_path_factory):
    """Makes the folder of a model of some family, with the tiny model's tokenizer."""

    def build(family, **settings):
        import torch
        from transformers import AutoConfig, AutoModel, AutoTokenizer

        folder, tokenizer = tmp_path_factory.mktemp(family), AutoTokenizer.from_pretrained(tiny)
        settings = WIDE | ODD_NAMES.get(family, {}) | settings
        torch.manual_seed(0)
        config = AutoConfig.for_model(family, vocab_size=len(tokenizer), **settings)
        model = AutoModel.from_config(config)
        with torch.no_grad():  # fresh biases and norms are 0 and 1, which would hide a mix-up
            for name, parameter in model.named_parameters():
                spread = 1 if "relative" in name else 0.05
                parameter += spread * torch.randn_like(parameter)
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return str(folder)

    return build


@pytest.fixture(scope="session")
def wide(build_model):
    return build_model("bert")


@pytest.fixture(autouse=True)
def no_gpu(monkeypatch):
    monkeypatch.setattr("engine.embedding.machine.may_have_gpu", lambda: False)

"""A tiny model, and corpora whose groups a person can see."""

import csv
import json
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]
TOPICS = {
    "food": "bread cheese soup onion butter oven salt pasta",
    "space": "rocket orbit planet comet moon star galaxy launch",
    "sport": "goal match team coach referee league striker score",
}
FILLERS = "the a of and with"


def topic_rows(per_topic=20, seed=0):
    """(text, topic) rows in random order. Topics share only filler words."""
    rng = np.random.default_rng(seed)

    def sentence(topic):
        words = [*rng.choice(TOPICS[topic].split(), 6), *rng.choice(FILLERS.split(), 2)]
        return " ".join(rng.permutation(words)).capitalize() + "."

    rows = [(f"{sentence(t)} {sentence(t)}", t) for t in TOPICS for _ in range(per_topic)]
    return [rows[i] for i in rng.permutation(len(rows))]


def write_csv(path, header, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def read_csv(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def build_tiny_model(folder, seed=0):
    """A random BERT of 3 layers and 64 positions, in which the words of a topic lie together."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = "abcdefghijklmnopqrstuvwxyz0123456789"
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", ","]
    words += [*" ".join([*TOPICS.values(), FILLERS]).split(), *letters]
    words += [f"##{letter}" for letter in letters]
    vocabulary = {word: i for i, word in enumerate(dict.fromkeys(words))}
    torch.manual_seed(seed)
    model = BertModel(
        BertConfig(
            vocab_size=len(vocabulary),
            hidden_size=32,
            num_hidden_layers=3,
            num_attention_heads=2,
            intermediate_size=64,
            max_position_embeddings=64,
        )
    )
    with torch.no_grad():
        for topic in TOPICS.values():
            ids = [vocabulary[word] for word in topic.split()]
            model.embeddings.word_embeddings.weight[ids] += 0.05 * torch.randn(32)
    model.save_pretrained(folder)
    BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return str(folder)


class Run:
    """A command run in this process."""

    def __init__(self, capsys, arguments):
        from engine.cli.main import main

        capsys.readouterr()
        self.code = 0
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as end:
            self.code = end.code or 0
        self.out, self.err = capsys.readouterr()

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

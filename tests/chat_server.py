"""Stand-ins for a language model: a tiny one, and a server on a port that the system chooses."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise

from tests.support import TOPICS

SHAPE = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
REPLY = ("Name:", "Bread", "or", "soup", "\n", "Description:", "Meals.", "</s>")


def build_parrot(folder):
    """Save a Llama whose layers do nothing, and in which each word predicts the next."""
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
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(vocabulary), num_hidden_layers=1, **SHAPE))
    with torch.no_grad():
        model.model.layers[0].self_attn.o_proj.weight.zero_()
        model.model.layers[0].mlp.down_proj.weight.zero_()
        model.model.embed_tokens.weight.copy_(torch.eye(len(vocabulary), 16))
        model.lm_head.weight.zero_()
        for word, following in pairwise(REPLY):
            model.lm_head.weight[vocabulary[following], vocabulary[word]] = 1
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def chat_reply(content, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return 200, {"Content-Type": "application/json"}, json.dumps({"choices": [choice]})


def by_topic(prompt):
    topic = max(TOPICS, key=lambda t: sum(map(prompt.count, TOPICS[t].split())))
    return chat_reply(f"Name: All about {topic}\nDescription: Texts on {topic}.")


class ChatServer(HTTPServer):
    """`answer` turns a prompt into a status, headers and a body. `asked` has what was sent."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.answer, self.asked = by_topic, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def sent(self, part):
        return [request[part] for request in self.asked]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        (*_, message), key = body["messages"], self.headers["Authorization"]
        seen = {"path": self.path, "key": key, "headers": dict(self.headers)}
        self.server.asked.append(body | seen | {"prompt": message["content"]})
        status, headers, text = self.server.answer(message["content"])
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass

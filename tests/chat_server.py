"""A stand-in for a language model's server, on a port that the system chooses."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from tests.support import TOPICS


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

"""A chat-completions server on the loopback address, and a model that plays the toy perfectly."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

import elframe

KEY = "sk-test-0123456789abcdef"


class Server(ThreadingHTTPServer):
    """`answer(prompt)` gives a reply's text, a whole choice, or a status, a body and headers."""

    request_queue_size = 128

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer, self.requests, self.headers = answer, [], []
        self.url, self.key = f"http://127.0.0.1:{self.server_port}/v1", KEY
        self.closing = threading.Event()

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def handle_error(self, request, address):
        """Clients that time out or are killed hang up on it."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        answer = self.server.answer(request["messages"][-1]["content"])
        if isinstance(answer, str):
            answer = {"message": {"role": "assistant", "content": answer}, "finish_reason": "stop"}
        if isinstance(answer, dict):
            usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
            whole = {"id": "1", "object": "chat.completion", "created": 0, "model": "mock"}
            answer = 200, whole | {"choices": [answer | {"index": 0}], "usage": usage}, {}
        status, body, headers = answer
        content = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class Oracle:
    """Answers each kind of prompt rightly, from nothing but its text."""

    def __init__(self, problem):
        self._environment, self._rules = problem.environment, problem.semantics.rules
        self._pool = {
            problem.universe.format(element): row
            for row, element in enumerate(problem.semantics.elements)
        }
        self._table = self._environment.interpreter.tag(self._rules, problem.semantics.elements)

    def __call__(self, prompt):
        numbered = [self._pool[text] for text in re.findall(r'^\d+\. "(\w+)"$', prompt, re.M)]
        if asked := re.search("another explanation: (.*)", prompt):
            tags = self._table[self._rules.index(asked[1]), numbered]
            return "\n".join(f"{number}. {tag}" for number, tag in enumerate(tags, start=1))
        if numbered:
            shares = self._table[self._fitting(prompt)][:, numbered].mean(axis=0)
            if (np.minimum(shares, 1 - shares)).any():
                return f"That one splits them.\n{np.abs(shares - 0.5).argmin() + 1}"
        return f"Let me think.\nThe answer is: `{self.rule(prompt)}`."

    def rule(self, prompt):
        return self._rules[self._fitting(prompt).argmax()]

    def _fitting(self, prompt):
        board = prompt.partition("a secret explanation:\n")[2].partition("\n\n")[0]
        pairs = re.findall(r'"(\w+)" (true|false)', board)
        rows, tags = [self._pool[text] for text, _ in pairs], [tag == "true" for _, tag in pairs]
        return (self._table[:, rows] == tags).all(axis=1)


@pytest.fixture(scope="session")
def oracle(toy):
    return Oracle(toy)


@pytest.fixture(autouse=True)
def server(oracle, monkeypatch):
    """Even a run that names no server gets this one."""
    with Server(oracle) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def play(server):
    """`play(games=2, llm={"retries": 0})` is a small run of the solver against the server."""

    def run(llm=None, **settings):
        options = {"model": "mock", "base_url": server.url, "examples": 6} | (llm or {})
        usual = {"env": "toy", "solver": "llm", "interpreter": "exact", "games": 4}
        options = {f"llm.{key}": value for key, value in options.items()}
        return elframe.run(**usual | settings, options=options)

    return run

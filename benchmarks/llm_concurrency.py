"""How long 200 games take at a concurrency of 50, if a model answers each in one second."""

import json
import os
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from tempfile import TemporaryDirectory
from threading import Thread

import elframe

GAMES, CONCURRENCY = 200, 50
REPLY = {"choices": [{"message": {"content": "at_least 1 red"}, "finish_reason": "stop"}]}


class Server(ThreadingHTTPServer):
    request_queue_size = CONCURRENCY


class SlowModel(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(1)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(REPLY).encode())

    def log_message(self, *_: object) -> None:
        pass


with Server(("127.0.0.1", 0), SlowModel) as server, TemporaryDirectory() as home:
    Thread(target=server.serve_forever, daemon=True).start()
    os.environ["ELFRAME_HOME"] = home
    options = {
        "llm.model": "mock",
        "llm.base_url": f"http://127.0.0.1:{server.server_port}/v1",
        "llm.concurrency": CONCURRENCY,
    }
    for title in ("Asking the model", "From stored replies"):
        run = elframe.run(
            env="odeen", solver="llm", interpreter="exact", games=GAMES, options=options
        )
        seconds = run.record.seconds
        print(f"{title}: {seconds.solve:.1f} s to solve, {seconds.total:.1f} s in all")

"""No reply is paid for twice, and no secret is kept."""

import logging
import signal
import subprocess
import sys
import threading
import zipfile
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest

import elframe
from elframe import FatalError
from elframe_llm.replies import Reply
from elframe_llm.store import ReplyStore

PASSWORD = "hunter2-secret"


def test_only_another_seed_or_fresh_asks_again(play, server, monkeypatch):
    first = play()
    monkeypatch.setenv("OPENAI_API_KEY", "another")
    elframe.prune_cache(0)
    again = play({"concurrency": 1, "price_in": 0}, strict=True)
    assert (len(server.requests), again.games) == (4, first.games)
    assert again.record.sources == first.record.sources
    play(seed=1, benchmark_seed=0)
    assert len(server.requests) == 8
    server.answer = lambda prompt: ""
    assert play(fresh=True).record.faults == play().record.faults == {"empty": 4}
    play(fresh=True)
    assert len(server.requests) == 16


@pytest.mark.parametrize("fresh", [False, True])
def test_max_calls_stops_the_run_which_then_carries_on(play, server, fresh):
    with pytest.raises(FatalError, match="max_calls, which is 5"):
        play({"max_calls": 5}, interpreter="llm", fresh=fresh)
    assert len(server.requests) == 5
    assert play(interpreter="llm", fresh=fresh).metrics["t_acc"] == 1
    assert len(server.prompts) == len(set(server.prompts))


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_an_interruption_loses_no_reply(cli, server, oracle, blow):
    """The first game hangs, so that no answer is recorded and only the replies can be."""
    stuck, go_on, lock = threading.Semaphore(0), threading.Event(), threading.Lock()
    arrived = []

    def answer(prompt):
        with lock:
            arrived.append(prompt)
            hangs = len(arrived) in (1, 7)
        if hangs:
            stuck.release()
            go_on.wait(60)
        return oracle(prompt)

    server.answer = answer
    words = "run --env toy --solver llm --interpreter exact --games 10 -o llm.model=mock"
    words = [*words.split(), "-o", "llm.concurrency=2"]
    # A process that is started in the background inherits a deaf ear for Ctrl-C.
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [sys.executable, "-c", f"{code}; from elframe_cli.main import main; main()", *words]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        assert stuck.acquire(timeout=60) and stuck.acquire(timeout=60)
        child.send_signal(blow)
        any("Waiting for the calls" in line for line in child.stderr)
        go_on.set()
        child.communicate()
    assert len(server.requests) == 7
    cli(*words)
    # Only a kill drops the two requests that were under way.
    assert len(server.requests) == (12 if blow == signal.SIGKILL else 10)


def test_two_runs_that_ask_the_same_at_once_pay_once(server):
    sent = []

    def send():
        sent.append(server.closing.wait(0.05))
        return Reply("Yes")

    with ThreadPoolExecutor(4) as pool:
        replies = set(pool.map(lambda _: ReplyStore().get("request", send), range(4)))
    assert (replies, len(sent)) == ({Reply("Yes")}, 1)


def test_a_damaged_reply_is_asked_for_again(play, server, home):
    play()
    next(home.rglob("reply.json")).write_text('{"time": ')
    assert play().metrics["r_acc"] == 1
    assert len(server.requests) == 5


def test_nothing_is_sent_if_it_cannot_be_kept(play, server, home):
    (home / "replies").touch()
    with pytest.raises(FatalError, match="Cannot keep replies"):
        play()
    assert not server.requests


def test_no_secret_is_kept_or_shown_even_if_the_server_echoes_it(cli, server, home, caplog):
    caplog.set_level(logging.INFO)
    caplog.set_level(logging.DEBUG, "openai")
    url = server.url.replace("://", f"://me:{PASSWORD}@")
    words = ["--env", "toy", "--games", 2, "--solver", "llm", "--interpreter", "exact"]
    words += ["-o", "llm.model=mock", "-o", f"llm.base_url={url}"]
    echo = f"You sent {server.key} and {PASSWORD}"

    server.answer = lambda prompt: echo
    said = [cli("run", *words, "--json").output]
    [run] = elframe.list_runs()
    said += [cli("runs", "show", run.id).output]
    said += [cli("compare", "--run", run.id, "--report", home / "page.html").output]
    server.answer = lambda prompt: (401, {"error": {"message": echo}}, {})
    said += [cli("run", *words, "--seed", 1, status=1).output]
    said += [cli("compare", "--env", "toy", "--solver", f"llm:{url}", status=1).output]
    said += [cli("run", *words[:-1], url, status=2).output]
    said += [repr(elframe.Config(env="toy", options={"llm.base_url": url})), caplog.text]

    with zipfile.ZipFile(run.path) as archive:
        said += [archive.read(name).decode() for name in archive.namelist()]
    said += [path.read_text("latin-1") for path in home.rglob("*") if path.is_file()]
    token = b64encode(f"me:{PASSWORD}".encode()).decode()
    assert server.headers[0]["Authorization"] == f"Basic {token}"
    assert "You sent *** and ***" in said[1] and "You sent *** and ***" in said[3]
    assert not [text for text in said if any(s in text for s in (PASSWORD, server.key, token))]

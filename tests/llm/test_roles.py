"""The solver, the generator and the interpreter, when the server behaves."""

import re
import threading

import pytest

import elframe
from elframe import ElframeError

WRONG = "first is red and first isnt red"


def test_the_solver_is_scored_by_meaning_and_charged_by_token(play, server, listener):
    run = play({"price_in": 2, "price_out": 10, "temperature": 0.5}, progress=listener)
    assert run.metrics["r_acc"] == run.metrics["t_acc"] == 1
    assert run.record.cost == pytest.approx(
        {"calls": 1, "prompt_tokens": 100, "completion_tokens": 10, "usd": 0.0003}
    )
    assert run.record.given == ["exact interpreter", "pretrained model"]
    assert run.record.label == "llm:interpreter=exact,examples=6,model=mock,temperature=0.5"
    assert {request["temperature"] for request in server.requests} == {0.5}
    assert server.headers[0]["Authorization"] == f"Bearer {server.key}"
    assert any(re.search(r"expects 4 calls .* [\d,]+ prompt tokens.*\$", n) for n in listener.notes)


def test_the_solver_is_handed_the_learned_interpreter_by_default(server):
    model = elframe.Model(elframe.Config(env="toy", solver="llm", options={"llm.model": "mock"}))
    assert model.plan.interpreter.name == "learned"


def test_strict_answers_only_with_a_fit(play, server):
    server.answer = lambda prompt: WRONG
    assert play().metrics["answered"] == 1
    assert play(strict=True).metrics["answered"] == 0
    with pytest.raises(ElframeError, match="does not apply"):
        play(conjectures=5)


def test_the_generator_revises_by_what_refuted_it(play, server, oracle):
    def answer(prompt):
        if "is refuted by" in prompt:
            return f"My guesses:\n```\n1. {WRONG}\n2. {oracle.rule(prompt)}\n```\nGood luck!"
        return f"- {WRONG}\n- is is is"

    server.answer = answer
    run = play(solver="crn", generator="llm")
    assert (run.metrics["r_acc"], run.record.cost["calls"]) == (1, 2)
    revision = run.games[0]["transcript"][1]["prompt"]
    assert re.search(f'`{WRONG}` is refuted by these observations:\n("\\w+" true\n)+\n', revision)
    assert "`is is is` could not be read" in revision


def test_revisions_are_limited(play, server):
    guesses = (f"{WRONG}{' red' * length}" for length in range(100))
    server.answer = lambda prompt: next(guesses)
    play({"revisions": 3}, solver="crn", generator="llm", games=1)
    assert len(server.requests) == 4


def test_the_interpreter_tags_and_its_calls_go_to_their_games(play, server):
    run = play({"batch": 20}, interpreter="llm", games=3)
    assert run.metrics["r_acc"] == run.metrics["t_acc"] == 1
    assert sum(len(game["transcript"]) for game in run.games) == len(server.requests)
    for game in run.games:
        asked, *tagged = game["transcript"]
        assert asked["role"] == "solver"
        assert all(f"explanation: {game['found']}\n" in call["prompt"] for call in tagged)


def test_the_interpreter_serves_tag(cli, server):
    rule, options = "first is red", ["--interpreter", "llm", "-o", "llm.model=mock"]
    output = cli("tag", "--env", "toy", *options, rule, "rggg", "grrr").stdout
    assert re.findall("true|false", output) == ["true", "false"]


def test_the_solver_asks_its_own_questions(play):
    run = play(active=12)
    assert run.metrics["r_acc"] == 1
    assert 3 < run.record.cost["questions"] < 12


@pytest.mark.parametrize("settings", [{}, {"active": 2}, {"solver": "crn", "generator": "llm"}])
def test_games_wait_side_by_side(play, server, settings):
    together = threading.Barrier(4)

    def answer(prompt):
        together.wait(timeout=20)
        return "1" if "You may ask" in prompt else WRONG

    server.answer = answer
    assert play({"concurrency": 4, "retries": 0}, **settings).record.errors == 0


def test_no_more_requests_than_the_concurrency_are_under_way(play, server, oracle):
    room = threading.Semaphore(2)

    def answer(prompt):
        if not room.acquire(blocking=False):
            return 400, {}, {}
        server.closing.wait(0.01)
        room.release()
        return oracle(prompt)

    server.answer = answer
    assert play({"concurrency": 2}, interpreter="llm").metrics["t_acc"] == 1


def test_a_scrambled_run_shows_no_real_word(play, server, toy):
    server.answer = lambda prompt: re.search("^Explanation: (.*)", prompt, re.M)[1]
    run = play(scramble=True)
    assert not re.search(r"\b(red|green|blue|isnt|third)\b", "".join(server.prompts))
    assert run.games[0]["found"] in toy.training.explanations


def test_a_data_folder_needs_no_environment(play, tmp_path):
    elframe.export(tmp_path, env="toy", games=2)
    run = play(env=None, data=tmp_path, interpreter="llm", games=None)
    assert run.metrics["t_acc"] == 1


def test_a_model_stands_in_one_table_with_others(cli, server, tmp_path):
    marked = "</script><b>\x1b[31m[red]"
    server.answer = lambda prompt: f"{marked}\n{WRONG}"
    solvers = ["--solver", "guess", "--solver", "llm:interpreter=exact,model=mock,price_in=1"]
    command = ["compare", "--env", "toy", "--games", 3, *solvers]
    table = cli(*command, "--report", tmp_path / "page.html").stdout
    assert re.search(r"completion_tokens +prompt_tokens +usd", table)
    page = (tmp_path / "page.html").read_text()
    assert "What is the secret explanation?" in page
    assert "\\u003c/script\\u003e\\u003cb\\u003e" in page and marked not in page

    [run] = (run for run in elframe.list_runs() if run.record.solver == "llm")
    for words in ([], ["--game", run.scores[2].id]):
        shown = cli("runs", "show", run.id, *words).stdout
        assert "What is the secret explanation?" in shown and "</script><b>\\x1b[31m[red]" in shown
    cli(*command[:5], *solvers[2:], "--fresh")
    assert len(server.requests) == 6

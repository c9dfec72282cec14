"""What a server or a model can do wrong."""

import socket
import time
from collections import Counter

import pytest

import elframe
from elframe import ElframeError, FatalError


def choice(content, finish="stop", **message):
    return {"message": {"content": content, **message}, "finish_reason": finish}


def refusal(status, message="No.", code=None, wait="0.001"):
    return status, {"error": {"message": message, "code": code}}, {"Retry-After": wait}


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_passing_failure_is_retried_after_the_time_that_it_names(play, server, oracle, status):
    times = []

    def answer(prompt):
        times.append(time.monotonic())
        return oracle(prompt) if times[1:] else refusal(status, wait=wait)

    wait = "0.7" if status == 429 else "0.001"  # The library alone would wait 0.5 s at most.
    server.answer = answer
    run = play(games=1)
    assert (run.metrics["r_acc"], run.record.errors, run.record.cost["calls"]) == (1, 0, 1)
    assert times[1] - times[0] >= float(wait)


def test_a_time_out_is_retried(play, server, oracle):
    server.answer = lambda p: oracle(p) if server.requests[1:] else server.closing.wait()
    assert play({"timeout": 0.3}, games=1).metrics["r_acc"] == 1


def test_a_lasting_failure_is_an_error_and_is_asked_again(play, server, oracle):
    server.answer = lambda p: refusal(500) if p == server.prompts[0] else oracle(p)
    run = play({"retries": 1})
    assert (run.record.errors, elframe.Diagnosis.of(run).failures) == (1, {"error": 1})
    server.answer = oracle
    assert play().metrics["r_acc"] == 1
    assert len(server.requests) == 4 + 1 + 1


@pytest.mark.parametrize(
    ("response", "cause", "most"),
    [
        (refusal(401, "Incorrect key"), "401: Incorrect key. Check OPENAI_API_KEY", 2),
        (refusal(404, "No such model"), "404: No such model. Check llm.model", 2),
        (refusal(400, "Too long"), "400: Too long", 2),
        (refusal(503, "Down"), "503: Down", 6),
        ((200, {"hello": 1}, {}), "other than a chat completion", 6),
    ],
)
def test_a_failure_that_would_recur_stops_the_run(play, server, response, cause, most):
    server.answer = lambda prompt: response
    with pytest.raises(FatalError, match=cause):
        play({"concurrency": 2, "retries": 0}, games=20)
    assert len(server.requests) <= most
    assert not elframe.list_runs()


def test_a_server_that_is_not_there_stops_the_run(play):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        with pytest.raises(FatalError, match="cannot be reached"):
            play({"base_url": url, "retries": 0})


def test_replies_that_are_no_answer_are_counted_apart(play, server):
    rule = "first is red and first isnt red"
    replies = [
        *(choice(text) for text in ("", None, " \n")),
        *(choice(text, "length") for text in (rule, None)),
        choice(None, refusal="I cannot help with that."),
        choice("", "content_filter"),
        refusal(400, code="content_filter"),
        *("Who knows?", "is is is"),
        rule,
    ]
    server.answer = lambda prompt: replies.pop()
    run = play(games=11)
    faults = {"empty": 3, "cut off": 2, "refused": 3, "unreadable": 2}
    assert run.record.faults == faults
    assert elframe.Diagnosis.of(run).failures == faults | {"never conjectured": 1}
    assert Counter(score.values["answered"] for score in run.scores) == {0: 10, 1: 1}
    assert any("2 cut off" in note for note in run.record.notes)


def test_the_generator_keeps_the_whole_lines_of_a_cut_list(play, server, oracle):
    server.answer = lambda prompt: choice(f"{oracle.rule(prompt)}\nfirst is red", "length")
    run = play(solver="crn", generator="llm", games=1)
    assert (run.metrics["r_acc"], run.record.faults) == (1, {"cut off": 1})
    assert run.record.cost["conjectures"] == 1


def test_a_missing_tag_is_not_taken_for_false(play, server, oracle):
    server.answer = lambda p: "1. true" if "another explanation" in p else oracle(p)
    run = play(interpreter="llm", games=1)
    assert elframe.Diagnosis.of(run).failures == {"unreadable": 1}


def test_an_unreadable_choice_still_asks(play, server):
    server.answer = lambda prompt: "Number 999, please"
    run = play(active=2, games=1)
    assert (run.record.cost["questions"], run.record.faults) == (2, {"unreadable": 3})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": None}, "name a model"),
        ({"base_url": "127.0.0.1/v1"}, "must be like"),
        ({"concurrency": 0}, "must be >= 1"),
        ({"prompt_tokens": 50}, "The shortest prompt"),
        ({"templates": "nowhere"}, "not a folder with any of"),
        ({"max_calls": 0}, "max_calls"),
    ],
)
def test_nothing_is_sent_under_bad_options(play, server, options, cause):
    with pytest.raises(ElframeError, match=cause):
        play(options)
    assert not server.requests

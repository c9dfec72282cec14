"""Inspect and Gymnasium."""

import json
import subprocess
import sys
import zlib

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from elframe import ElframeError

ACTIVE = "elframe:elframe/Active-v0"


def test_inspect_gives_the_score_of_a_run_on_the_same_replies(play, server, oracle, tmp_path):
    def answer(prompt):
        cut = {"message": {"content": oracle(prompt)}, "finish_reason": "length"}
        replies = [oracle(prompt), oracle(prompt), "first is red", "Who knows?", cut]
        return replies[zlib.crc32(prompt.encode()) % len(replies)]

    server.answer = answer
    run, prompts = play(games=16), sorted(server.prompts)
    server.requests.clear()
    words = "eval elframe/explain -T env=toy -T games=16 -T examples=6 --model openai/mock"
    words += " -M responses_api=false --log-format json --log-dir . --display none"
    command = [sys.executable, "-c", "from inspect_ai._cli.main import main; main()"]
    subprocess.run([*command, *words.split()], cwd=tmp_path, check=True, timeout=120)
    log = json.loads(next(tmp_path.glob("*.json")).read_text())
    assert sorted(server.prompts) == prompts
    assert 0 < log["results"]["scores"][0]["metrics"]["accuracy"]["value"] == run.metrics["r_acc"]
    verdicts = {sample["id"]: sample["scores"]["meaning"]["value"] for sample in log["samples"]}
    ours = {s.id: "NIC"[int(s.values["answered"] + s.values["r_acc"])] for s in run.scores}
    assert verdicts == ours


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", [{}, {"scramble": True, "noise": 0.1, "questions": 0}])
def test_the_active_game_passes_check_env(settings):
    check_env(gymnasium.make(ACTIVE, env="toy", **settings).unwrapped)


def test_a_good_player_is_rewarded(oracle):
    env = gymnasium.make(ACTIVE, env="toy")
    (prompt, info), rewards, over = env.reset(seed=0), [], False
    while not over:
        prompt, reward, over, _, info = env.step(oracle(prompt))
        rewards.append(reward)
    assert rewards == [0] * (16 - info["questions_left"]) + [1]
    env.reset(options={"game": 0})
    assert env.step("first is red and first isnt red")[1:3] == (0, True)


def test_nonsense_wastes_the_questions():
    env = gymnasium.make(ACTIVE, env="toy", questions=2)
    env.reset(seed=0)
    assert [env.step("é?")[2] for _ in range(3)] == [False, False, True]
    with pytest.raises(ElframeError, match="Did you mean 'examples'"):
        gymnasium.make(ACTIVE, env="toy", example=3)


@pytest.mark.parametrize("first", ["gymnasium", "elframe"])
def test_the_order_of_imports_is_free_and_the_core_has_none_of_these(first):
    script = f"""
import sys, {first}, elframe
elframe.list_plugins()
heavy = {{"openai", "inspect_ai", "gymnasium", "jinja2", "torch"}} - {{"{first}"}}
assert not heavy & sys.modules.keys()
import gymnasium
gymnasium.spec("elframe/Active-v0")
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)

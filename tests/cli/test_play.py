import os
import re
import select
import subprocess
import sys

import pytest

from elframe import Elements
from elframe.interactive.games import Riddle

pty = pytest.importorskip("pty")
_STYLE = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]|\r")
_PROMPT = re.compile(r"(> |: |\] )$")


class Terminal:
    """`elframe play` in a pseudo-terminal."""

    def __init__(self, *arguments):
        self._keyboard, screen = pty.openpty()
        command = [sys.executable, "-c", "from elframe_cli.main import main; main()", "play"]
        colourful = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        self.process = subprocess.Popen(
            [*command, *arguments],
            stdin=screen,
            stdout=screen,
            stderr=screen,
            env=colourful | {"TERM": "xterm", "COLUMNS": "200"},
        )
        os.close(screen)
        self.raw = b""

    def type(self, keys):
        """What appears after the keys, up to the next prompt or the end."""
        os.write(self._keyboard, keys.encode())
        start, text = len(self.raw), ""
        while not (_PROMPT.search(text) and self._quiet(0.05)):
            assert not self._quiet(120), f"No prompt came after: {text}"
            try:
                self.raw += (more := os.read(self._keyboard, 65536))
            except OSError:  # How Linux says that the other side has closed.
                more = b""
            text = _STYLE.sub("", self.raw[start:].decode(errors="replace"))
            if not more:
                break
        return text

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._keyboard)

    def _quiet(self, seconds):
        return not select.select([self._keyboard], [], [], seconds)[0]


@pytest.fixture
def play(request):
    def start(*arguments):
        terminal = Terminal(*arguments)
        request.addfinalizer(terminal.close)
        return terminal

    return start


@pytest.fixture
def holds(toy):
    interpreter, parse = toy.environment.interpreter, toy.universe.parse
    return lambda rule, text: interpreter.tag([rule], Elements.of([parse(text)]))[0, 0]


def test_a_player_experiments_errs_and_wins(play, toy, holds):
    secret = Riddle(toy.environment, 3).secret
    terminal = play("--env", "toy", "--seed", "3")
    opening = terminal.type("")
    assert secret not in opening and b"\x1b[31m" in terminal.raw
    shown = re.findall(r"^(yes|no) +([rgb]{4})  ●●●●", opening, re.MULTILINE)
    assert [(word, holds(secret, text)) for word, text in shown] == [("yes", True), ("no", False)]

    assert f"{'yes' if holds(secret, 'rgbr') else 'no '} rgbr" in terminal.type("rgbr\n")
    assert "'x' cannot be part" in terminal.type("rgxr\n")
    assert "Did you mean 'first'?" in terminal.type("guess frist is red\n")
    assert "type: guess first is red" in terminal.type("first is red\n")
    assert "Words: and blue first" in terminal.type("words\n")

    [(word, text)] = re.findall(r"(yes|no) +([rgb]{4})", terminal.type("guess first is red\n"))
    assert (word == "yes") == holds(secret, text) != holds("first is red", text)
    assert f" {text}" in terminal.type("board\n")

    left, connective, right = re.split(" (and|or) ", secret)
    assert "Right!" in terminal.type(f"guess {right} {connective} {left}\n")
    assert terminal.process.wait() == 0


def test_the_end_of_input_gives_up(play):
    terminal = play("--env", "peano")
    assert "I have a secret rule" in terminal.type("")
    assert "The secret was: " in terminal.type("\x04")
    assert terminal.process.wait() == 0


def test_the_solver_finds_the_rule_of_a_player(play, toy, holds):
    rule, solver = "second is red or last isnt blue", ("exhaustive", "--interpreter", "exact")
    terminal = play("--env", "toy", "--reverse", "--active", "4", "--solver", *solver)
    terminal.type("")
    terminal.type("rrrr\n")
    assert "already has its tag" in terminal.type("rrrr\n")
    first = terminal.type("bbbb\n")
    assert "Answer y or n" in terminal.type("perhaps\n")
    terminal.type("y\n")
    screen = terminal.type("undo\n")
    assert screen.splitlines()[-2:] == first.splitlines()[-2:]

    beads = [toy.universe.format(element) for element in toy.semantics.elements]
    wrong_guesses = 0
    while "Found it" not in screen:
        if guess := re.search(r"Is your rule: (.*)\?", screen):
            if not (missed := [t for t in beads if holds(guess[1], t) != holds(rule, t)]):
                screen = terminal.type("y\n")
                continue
            wrong_guesses += 1
            terminal.type("n\n")
            screen = terminal.type(f"{missed[0]}\n")
        else:
            text = screen.splitlines()[-2][:4]
            screen = terminal.type("y\n" if holds(rule, text) else "n\n")
    assert wrong_guesses and terminal.process.wait() == 0


def test_the_kind_of_secret_can_be_chosen(cli):
    assert (
        " or " in cli("play", "--env", "toy", "--kind", "either", input="").stdout.split("was")[-1]
    )
    assert (
        "Did you mean 'either'" in cli("play", "--env", "toy", "--kind", "eiter", status=1).stderr
    )


def test_options_of_the_other_direction_are_refused(cli):
    assert (
        "only applies with --reverse" in cli("play", "--env", "toy", "--active", 0, status=1).stderr
    )

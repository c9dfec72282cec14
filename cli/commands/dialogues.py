"""What `elframe play` says, and how it takes what the player types."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.text import Text

from elframe import Element, ElframeError, Problem
from elframe.benchmark.pools import some_rules
from elframe.hashing import stream
from elframe.interactive.games import Interview, Riddle
from elframe.plugins.options import TRUTHS

from ..render.terminal import draw, plain, show
from ..render.text import printable
from .explain import describe

_ANSWERS = TRUTHS | {"y": True, "n": False}
_HELP = """\
  ELEMENT     see whether the rule holds of it, as in: {element}
  guess RULE  propose a rule; a wrong one earns a counterexample
  board       see all that you know
  words       see the language's words, and some rules
  quit        give up, and see the secret"""


class _Quit(Exception):
    """The player has had enough."""


def let_player_guess(riddle: Riddle, problem: Problem) -> None:
    usage = _HELP.format(element=problem.universe.format(next(iter(riddle.board))))
    _say(f"I have a secret rule. Type:\n{usage}")
    _show_board(riddle, problem)
    guesses = 0
    try:
        while True:
            line = _read("> ")
            verb, _, rule = line.partition(" ")
            with _forgiving():
                if verb.lower() == "guess":
                    counterexample = riddle.guess(rule.strip())
                    guesses += 1
                    if counterexample is None:
                        break
                    _say("No. That rule gets this one wrong:")
                    show(_tagged(problem, counterexample, riddle.board[counterexample]))
                elif line.lower() == "board":
                    _show_board(riddle, problem)
                elif line.lower() == "words":
                    _show_language(problem)
                elif line.lower() in ("help", "?"):
                    _say(usage)
                elif _is_rule(line, problem):
                    _say(f"To propose that rule, type: guess {line}")
                else:
                    element = problem.parser.typed(line)
                    show(_tagged(problem, element, riddle.test(element)))
    except _Quit:
        _say(f"The secret was: {riddle.secret}")
        return
    _say(f"Right! The secret was: {riddle.secret}", "bold green")
    _say(f"Elements seen: {len(riddle.board)}. Guesses: {guesses}.")


def ask_player(interview: Interview, problem: Problem, questions: int) -> None:
    _say("Think of a rule in this language. Type quit to stop.")
    _show_language(problem)
    [example] = problem.universe.sample(1, stream("example"))
    _say(f"An element is written like this: {problem.universe.format(example)}")
    with suppress(_Quit):
        _take_example(interview, problem, "An element that your rule holds of: ", True)
        _take_example(interview, problem, "One that it does not hold of: ", False)
        while True:
            _question(interview, problem, questions)
            found = interview.conclude()
            if found.explanation is None:
                _say("\n".join(describe(found, "answer")))
                return
            if _confirm(f"Is your rule: {found.explanation}? [y/n] "):
                _say(f"Found it, from {len(interview.rows)} elements.", "bold green")
                return
            _take_example(interview, problem, "An element that I get wrong: ", found.explanation)


def _question(interview: Interview, problem: Problem, most: int) -> None:
    start = len(interview.rows)
    while len(interview.rows) < start + most and (element := interview.question()) is not None:
        show(_written(problem, element))
        if (tag := _confirm("Does your rule hold of it? [y/n/undo] ", undo=True)) is not None:
            interview.tell(element, tag)
        elif len(interview.rows) > start:
            interview.rows.pop()
        else:
            _say("There is no answer to take back.")


def _take_example(interview: Interview, problem: Problem, prompt: str, tag: bool | str) -> None:
    """`tag` is the example's tag, or a rule that gets it wrong."""
    while True:
        with _forgiving():
            element = problem.parser.typed(_read(prompt))
            holds = not interview.predict(tag, element) if isinstance(tag, str) else tag
            interview.tell(element, holds)
            show(_tagged(problem, element, holds))
            return


def _confirm(prompt: str, undo: bool = False) -> bool | None:
    while (word := _read(prompt).lower()) not in _ANSWERS:
        if undo and word == "undo":
            return None
        _say("Answer y or n, or type quit.")
    return _ANSWERS[word]


def _read(prompt: str) -> str:
    """The next line that is not blank."""
    try:
        while not (line := input(printable(prompt)).strip()):
            pass
    except (EOFError, KeyboardInterrupt):
        _say("")
        raise _Quit from None
    if line.lower() == "quit":
        raise _Quit
    return line


@contextmanager
def _forgiving() -> Iterator[None]:
    """A slip of the fingers is pointed out, and does not end the game."""
    try:
        yield
    except ElframeError as error:
        _say(str(error), "red")


def _is_rule(line: str, problem: Problem) -> bool:
    """Whether the line can only be meant as a rule. A text may be both a rule and an element."""
    with suppress(ElframeError):
        problem.parser.typed(line)
        return False
    with suppress(ElframeError):
        problem.require_environment().language.parse(line)
        return True
    return False


def _show_board(riddle: Riddle, problem: Problem) -> None:
    rows = sorted(riddle.board.items(), key=lambda row: not row[1])
    show(*(_tagged(problem, element, tag) for element, tag in rows))


def _show_language(problem: Problem) -> None:
    language = problem.require_environment().language
    _say(f"Words: {' '.join(language.vocabulary)}\nSome rules:")
    _say("\n".join(f"  {rule}" for rule in some_rules(language, 4, stream("examples"))))


def _tagged(problem: Problem, element: Element, tag: bool) -> Text:
    verdict = plain("yes ", "green") if tag else plain("no  ", "dim")
    return Text.assemble(verdict, _written(problem, element))


def _written(problem: Problem, element: Element) -> Text:
    """The element as it is typed, and then as it is drawn if that adds anything."""
    text, glyphs = problem.universe.format(element), problem.universe.draw(element)
    drawing = draw(glyphs)
    if drawing.plain.replace(" ", "") == text.replace(" ", "") and not any(c for _, c in glyphs):
        return plain(text)
    return plain(f"{text}  ") + drawing


def _say(text: str, style: str = "") -> None:
    show(*(plain(line, style) for line in text.split("\n")))

"""For parts that call a paid service: a record of each call, and games that wait side by side.

Each game gets a thread, but only one of them runs at a time, until it waits for a reply. So no
interpreter or generator has to be thread-safe.
"""

from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from multiprocessing.pool import ThreadPool
from threading import Event, Lock
from typing import TypeVar

from attrs import evolve, field, frozen

from .errors import FatalError
from .progress import Progress
from .records import Answer, Call, Game

T = TypeVar("T")


@frozen
class Meter:
    """What one game has spent."""

    turn: Lock
    stopping: Event
    calls: dict[Call, Mapping[str, float]] = field(factory=dict)

    def added_to(self, answer: Answer) -> Answer:
        cost: Counter[str] = Counter()
        for part in (answer.cost, *self.calls.values()):
            cost.update(part)
        return evolve(answer, cost=dict(cost), transcript=(*answer.transcript, *self.calls))


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)


def log_call(call: Call, cost: Mapping[str, float]) -> None:
    """Adds to the transcript and the cost of the game at hand, if any. A repeat adds nothing."""
    if meter := _meter.get():
        meter.calls[call] = cost


@contextmanager
def waiting() -> Iterator[Event]:
    """Lets other games run during the block. Once the event is set, send nothing more."""
    if (meter := _meter.get()) is None:
        try:
            yield (stopping := Event())
        finally:
            stopping.set()
        return
    meter.turn.release()
    try:
        yield meter.stopping
    finally:
        meter.turn.acquire()


@contextmanager
def side_by_side(
    play: Callable[[Game], T], games: Sequence[Game], concurrency: int, progress: Progress
) -> Iterator[Iterator[tuple[T, Meter]]]:
    """What `play` makes of each game, in order. A `FatalError` in any of them stops them all."""
    turn, stopping, causes = Lock(), Event(), list[FatalError]()

    def take_turns(game: Game) -> tuple[T, Meter]:
        _meter.set(meter := Meter(turn, stopping))
        with turn:
            try:
                if stopping.is_set():
                    raise FatalError("The run was stopped.")
                return play(game), meter
            except FatalError as error:
                causes.append(error)
                stopping.set()
                raise causes[0] from None

    def results() -> Generator[tuple[T, Meter], None, None]:
        for result in pool.imap(take_turns, games):
            with turn:
                yield result

    pool = ThreadPool(max(1, min(concurrency, len(games))))
    try:
        with closing(results()) as played:
            yield played
    except KeyboardInterrupt:
        progress.note("Waiting for the calls under way, to keep their replies. Ctrl-C drops them.")
        raise
    finally:
        stopping.set()
        pool.close()
        pool.join()

"""The kernel's threads and memory."""

import pickle
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from typing import IO, Any, TypeVar
from weakref import finalize

from sqlminer.errors import SqlminerError

A = TypeVar("A")
B = TypeVar("B")


@dataclass(frozen=True)
class Resources:
    #: In bytes, apart from DuckDB's. A quarter holds baskets, half a wave, a quarter results.
    memory: int
    threads: int

    def map(self, function: Callable[[A], B], arguments: Iterable[A]) -> Iterator[B]:
        """On all cores and in order, taking arguments only as they are needed."""
        running: deque[Future[B]] = deque()
        with ThreadPoolExecutor(self.threads) as pool:
            for argument in arguments:
                running.append(pool.submit(function, argument))
                if len(running) > self.threads:
                    yield running.popleft().result()
            yield from (task.result() for task in running)

    def on_every_core(self, work: Callable[[], B], stop: Callable[[], None]) -> list[B]:
        """Compiled code does not see Ctrl-C, so `stop` must tell it."""
        with ThreadPoolExecutor(self.threads) as pool:
            try:
                tasks = [pool.submit(work) for _ in range(self.threads)]
                return [task.result() for task in tasks]
            finally:
                stop()


class Shelf:
    """Keeps values in memory while there is room, and then in a file that has no name."""

    def __init__(self, room: int) -> None:
        self._room, self._turn = room, threading.Lock()
        self._file: IO[bytes] | None = None
        finalize(self, (closing := ExitStack()).close)
        self._closing = closing

    def put(self, value: object, size: int) -> Callable[[], Any]:
        """Returns a way to get the value back."""
        with self._turn:
            if size <= self._room:
                self._room -= size
                return lambda: value
            try:
                file = self._file = self._file or self._closing.enter_context(
                    tempfile.TemporaryFile(prefix="sqlminer-")  # noqa: SIM115
                )
                start = file.seek(0, 2)
                pickle.dump(value, file, protocol=5)
                file.flush()
            except OSError as error:
                raise SqlminerError(
                    f"Cannot spill to {tempfile.gettempdir()}: {error}. Free some space, set "
                    "TMPDIR or raise --memory-limit."
                ) from error

        def get() -> Any:
            with self._turn:
                file.seek(start)
                return pickle.load(file)

        return get

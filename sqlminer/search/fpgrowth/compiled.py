"""How the kernel's functions are compiled."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numba
import numpy as np
from numba.core import caching, event
from numpy.typing import NDArray

from sqlminer.errors import log

Ints = NDArray[np.integer[Any]]


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A full disk or a killed process can leave Numba's files damaged. Those count as missing."""

    def load_overload(self, *arguments: object) -> Any:
        try:
            return super().load_overload(*arguments)
        except (EOFError, pickle.UnpicklingError):
            return self.flush()


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    dispatcher = numba.njit(nogil=True)(function)
    with suppress(RuntimeError):  # neither the package's folder nor the user's cache can be written
        dispatcher._cache = _Cache(function)
    return dispatcher  # type: ignore[no-any-return]


class _Announcer(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, _: object) -> None:
        if not _Announcer.announced:
            _Announcer.announced = True
            log.warning("Compiling the FP-Growth kernel. This takes a few seconds, the first time.")

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def announcing() -> Iterator[None]:
    with event.install_listener("numba:compile", _Announcer()):
        yield

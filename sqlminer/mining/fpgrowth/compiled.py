"""How the kernel's functions are compiled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

from sqlminer.errors import log

Ints = NDArray[np.integer[Any]]


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    try:
        return numba.njit(nogil=True, cache=True)(function)  # type: ignore[no-any-return]
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return numba.njit(nogil=True)(function)  # type: ignore[no-any-return]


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

"""Lets SIGTERM clean up as Ctrl-C does."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from weakref import WeakSet

#: Folders that outlive a call, such as those that connections spill to.
lasting_folders: WeakSet[TemporaryDirectory[str]] = WeakSet()


@contextmanager
def unwinding_on_sigterm() -> Iterator[None]:
    """The process still ends by the signal, but only after the block has removed its files."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL:
        yield
        return

    def unwind(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        raise KeyboardInterrupt

    signal.signal(signal.SIGTERM, unwind)
    try:
        yield
    finally:
        if signal.signal(signal.SIGTERM, signal.SIG_DFL) is signal.SIG_DFL:
            for folder in lasting_folders:
                folder.cleanup()
            signal.raise_signal(signal.SIGTERM)

"""Looks at a file without unlocking it.

POSIX drops a process's locks on a file when any descriptor of that file is closed. If the file is
a database that this process has open, a second process could then write to it, and lose its work.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal


def database_kind(file: Path) -> Literal["DuckDB", "SQLite"] | None:
    """Which kind of database a file is, if any. Ask this before opening a file that a user named."""
    for descriptor in _descriptors(file):
        with suppress(OSError):  # it is open for writing only
            start = os.pread(descriptor, 16, 0)
            break
    else:
        with file.open("rb") as stream:
            start = stream.read(16)
    if start[8:12] == b"DUCK":
        return "DuckDB"
    return "SQLite" if start == b"SQLite format 3\0" else None


def lock_again(file: Path) -> None:
    """duckdb.connect() opens and closes a file before it notices that it is attached already."""
    for descriptor in _descriptors(file):
        import fcntl

        writes = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_RDWR
        fcntl.lockf(descriptor, (fcntl.LOCK_EX if writes else fcntl.LOCK_SH) | fcntl.LOCK_NB)


def _descriptors(file: Path) -> list[int]:
    if sys.platform == "win32":  # there, a lock belongs to its descriptor
        return []
    wanted, found = file.stat(), []
    for entry in Path("/dev/fd").iterdir():
        with suppress(OSError):  # closed since it was listed
            if os.path.samestat(os.fstat(int(entry.name)), wanted):
                found.append(int(entry.name))
    return found

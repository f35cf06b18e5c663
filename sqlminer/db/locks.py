"""Looks at a file without unlocking it.

POSIX drops a process's locks on a file when any descriptor of that file is closed. If the file is
a database that this process has open, a second process could then write to it, and lose its work.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal

from sqlminer.errors import SqlminerError

_HEADER_BYTES = 20


def database_kind(file: Path) -> Literal["DuckDB", "SQLite"] | None:
    """Which kind of database a file is, if any. Ask this before opening a file that a user named."""
    start = header(file)
    if start[8:12] == b"DUCK":
        return "DuckDB"
    return "SQLite" if start.startswith(b"SQLite format 3\0") else None


def header(file: Path) -> bytes:
    for descriptor in _descriptors(file):
        with suppress(OSError):  # it is open for writing only
            return os.pread(descriptor, _HEADER_BYTES, 0)
    with file.open("rb") as stream:
        return stream.read(_HEADER_BYTES)


def name_in_use(file: Path) -> Path:
    """The name by which this process has the file open, if that is another, as with a hard link.

    DuckDB knows its open files by name. It would open this one twice, and unlock it on closing.
    """
    names = [_name_of(descriptor) for descriptor in _descriptors(file)]
    if not names or file.resolve() in names:
        return file
    if not (names[0].exists() and names[0].samefile(file)):
        raise SqlminerError(
            f"{file} is already open in this process, under a name that it no longer has. "
            "Pass that connection as con=, or close it."
        )
    return names[0]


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


def _name_of(descriptor: int) -> Path:
    if sys.platform == "darwin":
        import fcntl

        name = fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024))
        return Path(os.fsdecode(name.partition(b"\0")[0]))
    return Path(f"/dev/fd/{descriptor}").resolve()

"""A private place beside an export, in which one writer at a time prepares its files."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlminer.errors import SqlminerError

_PREFIX = ".sqlminer-drafts-"
_LOCK = ".sqlminer.lock"


@contextmanager
def drafts_in(folder: Path) -> Iterator[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _turn(folder), tempfile.TemporaryDirectory(prefix=_PREFIX, dir=folder) as drafts:
            yield Path(drafts)
    except OSError as error:
        raise SqlminerError(f"Cannot write to {folder}: {error}") from error


def put_in_place(draft: Path, target: Path) -> None:
    """Those who could read the old file can read the new one, and nobody else."""
    if target.exists():
        old = target.stat()
        mode = old.st_mode & 0o777
        if sys.platform != "win32":
            with suppress(OSError):  # only root may give a file away
                os.chown(draft, old.st_uid, -1)
            with suppress(OSError):
                os.chown(draft, -1, old.st_gid)
            if draft.stat().st_gid != old.st_gid:  # another group gets what everyone had
                mode = mode & 0o707 | (mode & 0o007) << 3
        with suppress(PermissionError):  # some file systems have no modes
            draft.chmod(mode)
    draft.replace(target)


@contextmanager
def _turn(folder: Path) -> Iterator[None]:
    """Waits for other writers. Drafts that are still there then belong to one that was killed."""
    if sys.platform == "win32":  # it has no flock
        yield
        return
    import fcntl

    lock = folder / _LOCK
    while True:
        # NFS locks only what is open for writing, which another user's file may not allow.
        is_anothers = lock.exists() and not os.access(lock, os.W_OK)
        access = os.O_RDONLY if is_anothers else os.O_RDWR
        with os.fdopen(os.open(lock, access | os.O_CREAT | os.O_NOFOLLOW, 0o666), "rb") as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            if not _is_named(held.fileno(), lock):  # the writer before us has removed it
                continue
            try:
                for abandoned in folder.glob(f"{_PREFIX}*"):
                    shutil.rmtree(abandoned, ignore_errors=True)
                yield
            finally:
                with suppress(OSError):
                    lock.unlink()
            return


def _is_named(descriptor: int, name: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), name.stat())
    except FileNotFoundError:
        return False

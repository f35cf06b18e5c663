"""Replaces files all at once, and only those that are still as sqlminer wrote them.

A page or a workbook ends in a digest of itself. CSV and Parquet files have no room for one, so
their folder holds a list.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlminer.db.locks import database_kind
from sqlminer.deliver.drafts import drafts_in, put_in_place
from sqlminer.errors import SqlminerError

#: Ends the draft of a single file. The digest takes the place of the zeros.
SEAL = b"<!-- sqlminer " + b"0" * 64 + b" -->"
_LIST = ".sqlminer.json"


@contextmanager
def one_file(target: Path, overwrite: bool) -> Iterator[Path]:
    """A draft, which must end in SEAL, that takes the target's place."""
    target = target.expanduser()
    with drafts_in(target.parent) as folder:
        if _is_file(target) and not overwrite and not is_sealed(target):
            raise _not_ours(target)
        yield (draft := folder / "draft")
        draft.write_bytes(_sealed(draft.read_bytes()))
        put_in_place(draft, target)


@contextmanager
def several_files(
    folder: Path, names: list[str], stale: Iterable[str], overwrite: bool
) -> Iterator[list[Path]]:
    """Drafts that take their places when all are written. The `stale` files go, if they are ours."""
    with drafts_in(folder) as place:
        # Under other names, so that no reader's glob finds a file that is half written.
        drafts = {name: place / f"draft{at}" for at, name in enumerate((_LIST, *names))}
        listed = _listed(folder)
        found = {name: _digest(folder / name) for name in names if _is_file(folder / name)}
        for name, digest in found.items():
            if digest not in listed.get(name, ()) and not overwrite:
                raise _not_ours(folder / name)
        yield [drafts[name] for name in names]
        # Both digests, so that a file is ours on either side of an interruption.
        for name in names:
            listed[name] = sorted({_digest(drafts[name]), found.get(name, "")} - {""})
        drafts[_LIST].write_text(json.dumps(listed, indent=1), encoding="utf-8")
        for name, draft in drafts.items():
            put_in_place(draft, folder / name)
        for name in listed.keys() & set(stale):
            if _is_file(folder / name) and _digest(folder / name) in listed[name]:
                (folder / name).unlink()


def is_sealed(file: Path) -> bool:
    return file.is_file() and (content := file.read_bytes()) == _sealed(content)


def written_in(folder: Path) -> list[str]:
    """The names of the CSV and Parquet files that sqlminer has left there."""
    return (
        [name for name in _listed(folder) if (folder / name).is_file()] if folder.is_dir() else []
    )


def _is_file(target: Path) -> bool:
    if target.is_dir():
        raise SqlminerError(f"{target} is a folder. Choose another name.")
    if target.exists() and (kind := database_kind(target)):
        raise SqlminerError(f"{target} is a {kind} database. Choose another name.")
    return target.exists()


def _not_ours(target: Path) -> SqlminerError:
    return SqlminerError(
        f"{target} is not an export or report as sqlminer left it: it is yours, has been edited, "
        "or is from sqlminer 0.1.0. Choose another place, or add --overwrite to replace it."
    )


def _listed(folder: Path) -> dict[str, list[str]]:
    try:
        return dict(json.loads((folder / _LIST).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _sealed(content: bytes) -> bytes:
    body = content[: -len(SEAL)]
    return body + SEAL.replace(b"0" * 64, hashlib.sha256(body).hexdigest().encode())

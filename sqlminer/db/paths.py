"""Paths as users write them."""

import os
from pathlib import Path
from typing import TypeVar, cast

T = TypeVar("T")


def expanded(place: T) -> T:
    """A path, with the home folder for its `~`. Anything else, such as a connection, is left."""
    name = os.fspath(place) if isinstance(place, os.PathLike) else place
    if isinstance(name, str) and name.startswith("~"):
        return cast(T, os.path.expanduser(name))  # noqa: PTH111 (Path's raises for `~draft.html`)
    return place


def current_folder() -> str | None:
    """None if it has been removed, as a job's temporary folder may be."""
    try:
        # A database takes no name that is not valid text.
        return os.fsencode(Path.cwd()).decode(errors="replace")
    except FileNotFoundError:
        return None

"""Publishes one object of a model, with its comments."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from sqlminer.db.base import Database, Publisher
from sqlminer.db.statements import Kind
from sqlminer.db.templates import Table, Verbatim, parenthesised
from sqlminer.errors import SqlminerError, did_you_mean, listing


@cache
def _comments() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("comments.toml").read_text(encoding="utf-8"))


def object_names() -> set[str]:
    """Every name that a model may take in its schema."""
    return set(_comments()["objects"])


def column_names() -> set[str]:
    """Every name that a column of a view other than `run` may have."""
    sections = (names for view, names in _comments().items() if view not in ("objects", "run"))
    return set().union(*sections)


class Writer:
    def __init__(self, db: Database, publisher: Publisher) -> None:
        self.db = db
        self.publisher = publisher

    def __call__(self, kind: Kind, name: str, step: str, **bindings: Any) -> None:
        comments = {"": _comments()["objects"][name]}
        if not name.startswith("_"):
            comments |= _comments()["columns"] | _comments().get(name, {})
        self.db.bind(**{name: self.publisher.publish(kind, name, step, comments, **bindings)})

    def inline(self, step: str, **bindings: Any) -> Verbatim:
        """A step as a subquery, for a view to read."""
        return parenthesised(
            self.db.render(step, **self.publisher.portable(self.db.names | bindings))
        )


class ScratchPublisher(Publisher):
    """Stores nothing: the objects last as long as the database's scratch space."""

    def __init__(self, db: Database) -> None:
        self.db = db

    def publish(
        self, kind: Kind, name: str, step: str, comments: Mapping[str, str], **bindings: Any
    ) -> Table:
        return (self.db.table if kind == "TABLE" else self.db.view)(step, name, **bindings)


def view_names(objects: Mapping[str, Table]) -> list[str]:
    """Those of a model's objects that users read."""
    return sorted(name for name in objects if not name.startswith("_"))


def find_view(objects: Mapping[str, Table], name: str) -> Table:
    if name not in (views := view_names(objects)):
        raise SqlminerError(
            f"This model has no view {name!r}.{did_you_mean(name, views)} It has {listing(views)}."
        )
    return objects[name]

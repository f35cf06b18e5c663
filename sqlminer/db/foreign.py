"""Where a PostgreSQL or SQLite database is, and what a transaction in either can do."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace as Row
from typing import Any, Literal

from sqlminer.db import locks
from sqlminer.db.secrets import MASK, masked
from sqlminer.db.steps import Call, Topic
from sqlminer.errors import SqlminerError

FOREIGN = Topic("foreign")
_POSTGRESQL = re.compile(r"postgres(ql)?(\+\w+)?://", re.I)
_SERVER = re.compile(
    r"^[\w+:]{2,}://|^(postgres(ql)?(\+\w+)?|md|motherduck):|\b(password|pwd|dbname)\s*=", re.I
)
_MASKED_SETTING = re.compile(rf"(?<=[?&])\w+={re.escape(MASK)}&?")


@dataclass(frozen=True)
class Address:
    kind: Literal["postgresql", "sqlite"]
    #: Without a password: what is shown and stored.
    name: str
    uri: str = field(repr=False)


@dataclass(frozen=True)
class Foreign:
    """The database that holds a run's tables. It is open only while one is fetched."""

    where: Address


def is_server(given: object) -> bool:
    """Whether this names a server, rightly or not. It may hold a password, so it is no file's name."""
    return bool(_SERVER.search(str(given)))


def address(given: object) -> Address | None:
    """Where a PostgreSQL URL or a SQLite file is. None for any other file."""
    text = str(given)
    if _POSTGRESQL.match(text):
        uri = _POSTGRESQL.sub("postgresql://", text, 1)
        name = _MASKED_SETTING.sub("", masked(uri).replace(f":{MASK}@", "@")).rstrip("?&")
        return Address("postgresql", name, uri)
    text = text.removeprefix("sqlite:///")
    if is_server(text):
        raise SqlminerError(
            "Another database is given as a postgresql:// URL, or as a SQLite or DuckDB file."
        )
    file = Path(text).expanduser().absolute()
    if file.is_file() and locks.database_kind(file) == "SQLite":
        return Address("sqlite", str(file), file.as_uri())
    return None


class Transaction(ABC):
    def __init__(self, where: Address, connection: Any) -> None:
        self.where, self.connection = where, connection

    @abstractmethod
    def names(self, call: Call) -> list[str]:
        """A query's columns. If it fails, the transaction can still be used."""

    @abstractmethod
    def rows(self, call: Call) -> list[Row]: ...

    @abstractmethod
    def stream(self, call: Call) -> AbstractContextManager[Any]:
        """A query's rows, as Arrow batches."""

    @abstractmethod
    def _cancel(self) -> None: ...

    def _waiting(self, ask: Callable[..., Any], *arguments: object) -> Any:
        """In a thread of its own, since no signal is handled while the driver waits."""
        with ThreadPoolExecutor(1) as pool:
            answer = pool.submit(ask, *arguments)
            try:
                return answer.result()
            finally:
                if not answer.done():
                    self._cancel()

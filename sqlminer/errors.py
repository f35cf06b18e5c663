"""What users are told: errors, notices and progress."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

#: Notices are warnings, progress is info.
log = logging.getLogger("sqlminer")
SHARED_LABEL = "no single item has that label: it is shared by {examples}. Give one of those."


class SqlminerError(Exception):
    """Something that the user can put right. The message names the cause."""


class QueryError(SqlminerError):
    """The database refused a statement. `reason` is the database's own words."""

    def __init__(self, step: str, reason: str) -> None:
        super().__init__(f"{reason}\n(in step {step})")
        self.reason = reason


class DoesNotFit(SqlminerError):
    def __init__(self, *_: object) -> None:  # unpickling passes the message
        super().__init__(
            "FP-Growth cannot hold this search within the memory limit. Raise --memory-limit or "
            "the support, or use --engine sql, which spills to disk."
        )


def listing(values: Iterable[object], most: int = 40) -> str:
    shown = [repr(value) if isinstance(value, str) else str(value) for value in values]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def did_you_mean(name: str, known: Iterable[str]) -> str:
    spelt = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(name.casefold(), spelt, n=1)
    return f" Did you mean {spelt[close[0]]!r}?" if close else ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def each_warning_once() -> Iterator[None]:
    """Around work that may start again."""
    said: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        known = record.levelno >= logging.WARNING and record.getMessage() in said
        said.add(record.getMessage())
        return not known

    log.addFilter(is_new)
    try:
        yield
    finally:
        log.removeFilter(is_new)

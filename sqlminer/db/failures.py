"""DuckDB's exceptions as ours."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from sqlminer.errors import QueryError, SqlminerError


@contextmanager
def translated(step: str) -> Iterator[None]:
    try:
        yield
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.Error as error:
        raise _explain(step, error) from error
    except RuntimeError as error:
        if "interrupted" in str(error).lower():
            raise KeyboardInterrupt from None
        raise


def _explain(step: str, error: duckdb.Error) -> SqlminerError:
    reason = re.split(r"\n+(?:LINE \d+:|Possible (?:fix|solution))", str(error), flags=re.I)[0]
    if isinstance(error, duckdb.OutOfMemoryException):
        return SqlminerError(
            f"Not enough memory or temporary disk space for step {step}. Raise --memory-limit, "
            f"lower --threads or raise the support.\n{reason}"
        )
    if "No space left" in reason or "File too large" in reason:
        return SqlminerError(f"The disk is full. Free some space, or write elsewhere.\n{reason}")
    return QueryError(step, reason.strip())

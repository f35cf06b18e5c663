"""The user's own SQL: checked by DuckDB's parser, and passed on unchanged."""

from collections.abc import Iterator
from typing import NamedTuple

import duckdb

from sqlminer.db import templates
from sqlminer.db.templates import Verbatim
from sqlminer.errors import SqlminerError


class Token(NamedTuple):
    #: In bytes of UTF-8.
    start: int
    #: The token and the space, or the comments, after it.
    text: str


def tokens(text: str) -> Iterator[Token]:
    encoded = text.encode()
    starts = [at for at, kind in duckdb.tokenize(text) if kind != duckdb.token_type.comment]
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        yield Token(start, encoded[start:end].decode())


def expression(text: str, option: str) -> Verbatim:
    """The user's own SQL expression, once DuckDB agrees that it is exactly one."""
    try:
        duckdb.SQLExpression(text + "\n")
    except duckdb.Error as error:
        raise SqlminerError(f"{option} is not an SQL expression: {text}\n{error}") from error
    return templates.parenthesised(text)


def query(text: str) -> Verbatim:
    """The user's own query, once DuckDB agrees that it is exactly one SELECT."""
    try:
        parsed = duckdb.extract_statements(text)
    except duckdb.Error as error:
        raise SqlminerError(f"The source is not a valid query.\n{error}") from error
    if len(parsed) != 1 or parsed[0].type != duckdb.StatementType.SELECT:
        raise SqlminerError("The source must be a single SELECT.")
    ends = [token.start for token in tokens(text) if token.text.startswith(";")]
    return templates.parenthesised(text.encode()[: min(ends, default=None)].decode())

"""The user's own SQL: checked by DuckDB's parser, and passed on unchanged."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

import duckdb
import sqlglot
from sqlglot import exp

from sqlminer.db import secrets
from sqlminer.db.render import Renderer
from sqlminer.db.values import Verbatim, parenthesised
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
        raise SqlminerError(
            f"{option} is not an SQL expression: {text}\n{_reason(error, text)}\n"
            "A column whose name has a space goes in double quotes, as in '\"Net Sales\"'."
        ) from error
    return parenthesised(text)


def query(text: str) -> Verbatim:
    """The user's own query, once DuckDB agrees that it is exactly one SELECT."""
    try:
        parsed = duckdb.extract_statements(text)
    except duckdb.Error as error:
        raise SqlminerError(f"The source is not a valid query.\n{_reason(error, text)}") from error
    if len(parsed) != 1 or parsed[0].type != duckdb.StatementType.SELECT:
        raise SqlminerError("The source must be a single SELECT.")
    ends = [token.start for token in tokens(text) if token.text.startswith(";")]
    return parenthesised(text.encode()[: min(ends, default=None)].decode())


def _reason(error: duckdb.Error, text: str) -> str:
    """DuckDB quotes a stretch of the text, which may hold a part of a secret."""
    return str(error) if secrets.masked(text) == text else str(error).partition("\n\nLINE ")[0]


@contextmanager
def keeping_secrets(*given: object) -> Iterator[None]:
    """No error that leaves the block shows a secret from those of the `given` that are text."""
    try:
        yield
    except SqlminerError as error:
        texts = [text for text in given if isinstance(text, str) and secrets.masked(text) != text]
        if not texts:
            raise
        message = reduce(secrets.scrubbed, texts, str(error))
    else:
        return
    raise SqlminerError(message) from None  # a traceback would print the cause


def without_secrets(text: str) -> str:
    """A query or an expression, as it may be stored."""
    quoted = (duckdb.token_type.string_const, duckdb.token_type.comment)
    word_bytes = {at for at, kind in duckdb.tokenize(text) if kind not in quoted}
    # DuckDB counts bytes of UTF-8, and a pattern counts characters.
    offsets = accumulate((len(character.encode()) for character in text), initial=0)
    return secrets.masked(text, {at for at, byte in enumerate(offsets) if byte in word_bytes})


def lost_a_secret(stored: str) -> bool:
    """Whether a mask stands where a secret would, and is not the user's own text."""
    filled = stored.replace(secrets.MASK, "x" * 20)
    return filled != stored and secrets.masked(filled) != filled


def with_absolute_files(text: str) -> str:
    """A query or an expression that reads the same files from any folder. A name that it computes
    stays as it is, and `folders.py` looks out for those.
    """
    words = sqlglot.tokenize(text, read="duckdb")
    try:
        tables = list(sqlglot.parse_one(text, read="duckdb").find_all(exp.Table))
        spans = [span for table in tables for span in _names_in(table)]
    except sqlglot.ParseError:  # DuckDB knows syntax that sqlglot does not
        kinds = [None, *(word.token_type for word in words), None]
        spans = [
            (word.start, word.end, word.text)
            for at, word in enumerate(words)
            if word.token_type == sqlglot.TokenType.STRING
            and Path(word.text).suffix
            and sqlglot.TokenType.DPIPE not in kinds[at : at + 3]
        ]
    for start, end, name in sorted(set(spans), reverse=True):
        if not Path(name).is_absolute() and glob.glob(name, recursive=True):  # noqa: PTH207
            path = Renderer("duckdb").value(str(Path(glob.escape(str(Path.cwd())), name)))
            text = text[:start] + path + text[end + 1 :]
    return text


def _names_in(table: exp.Table) -> Iterator[tuple[int, int, str]]:
    """Where a table reference may name files: as `'a.csv'`, `a.csv`, or a reader's first argument."""
    if isinstance(table.this, exp.Func):
        for argument in islice(table.this.iter_expressions(), 1):
            listed = argument.unnest()
            for literal in listed.expressions if isinstance(listed, exp.Array) else [listed]:
                if literal.is_string and "start" in literal.meta:
                    yield literal.meta["start"], literal.meta["end"], literal.name
    elif table.parts and "." in (name := ".".join(part.name for part in table.parts)):
        yield table.parts[0].meta["start"], table.parts[-1].meta["end"], name

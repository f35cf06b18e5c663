"""Runs SQL scripts: DuckDB's own statements unchanged, and CREATE MODEL and DROP MODEL."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from sqlminer import analyses
from sqlminer.api import mining
from sqlminer.api.model import Model
from sqlminer.db import connections, secrets, user_sql
from sqlminer.db.duck import Connection, DuckDB, Relation, run_statement
from sqlminer.db.render import table_named
from sqlminer.db.steps import ANY
from sqlminer.db.user_sql import Token
from sqlminer.errors import QueryError, SqlminerError
from sqlminer.options import Options
from sqlminer.specs import written_for

_FORM = "CREATE [OR REPLACE] MODEL [IF NOT EXISTS] name OPTIONS (option = value, ...) AS SELECT ..."
_WORD = re.compile(r'"(?:[^"]|"")*"|\w+|.', re.S)


def sql(con: Connection, text: str) -> Model | Relation | None:
    """Run the statements in `text`. Returns the last one's model or rows, if it has any."""
    return [None, *run(con, text)][-1]


def run(con: Connection, text: str) -> Iterator[Model | Relation | None]:
    con = connections.checked(con)
    parts = groupby(user_sql.tokens(text), lambda token: token.text.startswith(";"))
    for number, tokens in enumerate([list(tokens) for is_end, tokens in parts if not is_end], 1):
        try:
            yield _execute(con, _Words(tokens))
        except SqlminerError as error:
            line = text.encode().count(b"\n", 0, tokens[0].start) + 1
            start = re.split(r"\w+://", " ".join(secrets.masked(_text(tokens)).split())[:50])[0]
            reason = error.reason if isinstance(error, QueryError) else error
            with user_sql.keeping_secrets(_text(tokens)):
                raise SqlminerError(
                    f"Statement {number}, at line {line} ({start}): {reason}"
                ) from error


@dataclass
class _Words:
    tokens: list[Token]

    def take(self, *words: str) -> bool:
        """Move past these words, if they come next."""
        found = [_word(token).upper() for token in self.tokens[: len(words)]] == list(words)
        if found:
            self.tokens = self.tokens[len(words) :]
        return found

    def until(self, *ends: str) -> list[Token]:
        """Move up to the first of these words that is outside any brackets."""
        depth = at = 0
        for word in map(_word, self.tokens):
            if not depth and word.upper() in ends:
                break
            depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
            at += 1
        taken, self.tokens = self.tokens[:at], self.tokens[at:]
        return taken


def _word(token: Token) -> str:
    return _WORD.findall(token.text)[0]  # type: ignore[no-any-return]


def _text(tokens: list[Token]) -> str:
    return "".join(token.text for token in tokens)


def _execute(con: Connection, words: _Words) -> Model | Relation | None:
    if (replace := words.take("CREATE", "OR", "REPLACE", "MODEL")) or words.take("CREATE", "MODEL"):
        return _create(con, words, replace)
    if words.take("DROP", "MODEL"):
        if_exists = words.take("IF", "EXISTS")
        db, name = DuckDB(con), _name(con, words.tokens)
        if "_run" in db.objects(schema := db.enter(name)) or not if_exists:
            mining.load(con, name)  # its error says which models there are
            db.drop_model(schema, analyses.NAMES)
        return None
    return run_statement(con, _text(words.tokens))


def _create(con: Connection, words: _Words, replace: bool) -> Model:
    if_absent = words.take("IF", "NOT", "EXISTS")
    name, options = _name(con, words.until("OPTIONS", "AS")), {}
    if words.take("OPTIONS", "("):
        while words.tokens and not words.take(")"):
            key = words.until("=", ",", ")")
            if len(key) != 1 or not words.take("=") or _word(key[0]).lower() in options:
                raise SqlminerError(
                    f"Expected each option once, as name = value, at {_text(key[:1])!r}."
                )
            options[_word(key[0]).lower()] = _value(con, words.until(",", ")"))
            words.take(",")
    if not words.take("AS") or not words.tokens:
        raise SqlminerError(f"Expected {_FORM}")
    Options.parse(
        {n: v for n, v in options.items() if n != "source_db"}
    )  # so that con, out and the like are no options here
    if not replace and "_run" in (db := DuckDB(con)).objects(db.enter(name)):
        if if_absent:
            return mining.load(con, name)
        raise SqlminerError(f"The model {name!r} exists. Use CREATE OR REPLACE MODEL.")
    with written_for("sql"):
        return mining.mine(_text(words.tokens).strip(), con=con, into=name, **options)


def _name(con: Connection, tokens: list[Token]) -> str:
    """A schema's name, perhaps after that of an attached database."""
    table = table_named("".join(map(_word, tokens)), "duckdb") if len(tokens) in (1, 3) else None
    name = ".".join(table.parts) if table else ""
    if not table or (table.parts[1:] and DuckDB(con).enter(name) == name):
        raise SqlminerError(f"A model's name is that of a schema, not {_text(tokens).strip()!r}.")
    return name


def _value(con: Connection, tokens: list[Token]) -> Any:
    if len(tokens) == 1 and tokens[0].text.startswith('"'):  # BigQuery's way to write text
        return _name(con, tokens)
    value = user_sql.expression(_text(tokens), "An option's value")
    return DuckDB(con).row(ANY.value(value=value)).value

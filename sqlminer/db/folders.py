"""Whether the user's SQL reads other files when it runs in another folder.

DuckDB looks for a relative name in the current folder first, whatever its `file_search_path`.
"""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import sqlglot
from sqlglot import exp

from sqlminer.db.duck import DUCKDB, DuckDB
from sqlminer.db.render import table_named

# `query` and `query_table` take text, which may name a file.
_READER = r"(?:read_\w+|(?:parquet|delta|iceberg|sqlite)_scan|st_read|glob|query(?:_table)?)"
_FILE = r"\.(?:[ct]sv|(?:nd)?jsonl?|parquet|xlsx|avro|(?:duck)?db|gz|zst)\b"


def query_of(table: str) -> str:
    """A query that reads a table or a view, however its name is spelt."""
    named = table_named(table, "duckdb")
    return (
        exp.select("*")
        .from_(exp.table_(named.parts[-1] if named else table, quoted=True))
        .sql("duckdb")
    )


def depends_on_folder(db: DuckDB, texts: list[str]) -> bool:
    """Whether these queries, or the views and macros that they use, may name a file relatively."""
    definitions = defaultdict(list)
    for row in db.rows(DUCKDB.definitions()) if texts else ():
        definitions[row.name.lower()].append(row.sql)
    waiting = list(texts)
    while waiting:
        try:
            tree = sqlglot.parse_one(text := waiting.pop(), read="duckdb")
        except sqlglot.errors.SqlglotError:
            tree = None
        if tree is None or isinstance(tree, exp.Command):  # DuckDB knows more syntax than sqlglot
            if _has_doubtful_words(text):
                return True
            names = set(re.findall(r"\w+", text)) | set(re.findall(r'"([^"]+)"', text))
        elif any(map(_is_relative, tree.find_all(exp.Table))):
            return True
        else:
            names = {_name(node) for node in tree.find_all(exp.Table, exp.Func)}
        for name in names:
            waiting += definitions.pop(name.lower(), ())
    return False


def _has_doubtful_words(text: str) -> bool:
    for name in filter(_is_absolute, re.findall(r"'([^']*)'", text)):
        text = text.replace(f"'{name}'", "''")
    return bool(re.search(rf"\b{_READER}\s*\((?!\s*'')|{_FILE}", text, re.I))


def _name(node: Any) -> str:
    return str(node.name if isinstance(node, exp.Table | exp.Anonymous) else node.sql_name())


def _is_relative(table: exp.Table) -> bool:
    if isinstance(call := table.this, exp.Func):
        is_reader = re.fullmatch(_READER, _name(call), re.I)
        return bool(is_reader) and not _starts_absolutely(next(call.iter_expressions(), None))
    name = ".".join(part.name for part in table.parts)
    return bool(re.search(_FILE + "$", name, re.I)) and not _is_absolute(name)


def _starts_absolutely(name: Any) -> bool:
    """Whether an expression is sure to give absolute names, as `'/data/' || day` is."""
    match name:
        case exp.Literal():
            return _is_absolute(name.name)
        case exp.Column():  # a name in double quotes
            return _is_absolute(name.name)
        case exp.Paren() | exp.Cast() | exp.DPipe():
            return _starts_absolutely(name.this)
        case exp.Dot():  # a stored view spells a list as main.list_value(...)
            return _starts_absolutely(name.expression)
        case exp.Func() if _name(name).lower() in ("array", "list_value"):
            return all(map(_starts_absolutely, name.expressions))
        case exp.Func() if _name(name).lower() in ("concat", "format", "printf"):
            return _starts_absolutely(next(name.iter_expressions(), None))
    return False


def _is_absolute(name: str) -> bool:
    return Path(name).is_absolute() or name.startswith("~") or "://" in name

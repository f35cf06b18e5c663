"""A quick guard: the SQL that Spark must run uses nothing that fails there, or means otherwise."""

import re
import sys
from importlib.resources import files

import pytest
import sqlglot
from helpers import cli
from sqlglot import exp

from sqlminer import SqlminerError
from sqlminer.db import templates
from sqlminer.db.spark_dialect import to_spark

FOLDERS = "prepare measures apriori top temporal weighted hierarchy negative constraints counting value groups model views"
STEPS = [
    f"{folder}/{file.name.removesuffix('.sql')}"
    for folder in FOLDERS.split()
    for file in sorted(files("sqlminer.sqlfiles").joinpath(folder).iterdir(), key=str)
]
# DuckDB rounds these casts and Spark cuts them, so what is cast must be whole already.
FRACTIONS = (exp.Div, exp.Avg, exp.Sqrt, exp.Pow)


def problems(tree):
    for node in tree.walk():
        if isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.INTEGER_TYPES):
            if isinstance(node.this.unnest(), FRACTIONS):
                yield "a cast that rounds"
        elif isinstance(node, exp.DataType) and re.match("U|HUGE|INT128", node.sql("duckdb")):
            yield "a type that Spark lacks"
        elif isinstance(node, exp.Log) and not node.expression:
            yield "a logarithm without a base"
        elif isinstance(node, exp.AggFunc) and isinstance(node.this, exp.Order):
            yield "an ordered aggregate"
        elif isinstance(node, exp.Explode) and not isinstance(node.parent, exp.Alias | exp.Select):
            yield "unnest inside an expression"
    try:
        to_spark(tree).sql("spark", unsupported_level=sqlglot.ErrorLevel.RAISE)
    except (SqlminerError, sqlglot.UnsupportedError) as error:
        yield str(error)


@pytest.mark.parametrize("step", STEPS)
def test_carries_over(step):
    flags = templates._flags(step) - {"anchored"}
    for on in (frozenset(), flags, *(flags - {flag} for flag in flags)):
        tree = templates._parse(step, on | {"distributed", "lifespan"})[0].copy()
        assert list(problems(tree)) == []


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT l[2:3]",
        "SELECT log(x)",
        "SELECT x::UBIGINT",
        "SELECT CAST(x / 2 AS INT)",
        "SELECT list(x ORDER BY y)",
        "SELECT unnest(l) + 1",
        "SELECT list_select(l, m)",
        "SELECT * FROM a ASOF JOIN b ON a.t >= b.t",
    ],
)
def test_the_guard_rejects(sql):
    assert list(problems(sqlglot.parse_one(sql, read="duckdb")))


def test_without_pyspark_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark.sql", None)
    assert "pip install '.[spark]'" in cli("mine", "lines", "--spark", "local").stderr

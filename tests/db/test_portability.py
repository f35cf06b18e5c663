"""A quick guard: the SQL that Spark must run uses nothing that fails there, or means otherwise."""

import re
import sys

import helpers
import pytest
import sqlglot
from helpers import cli
from sqlglot import exp

from sqlminer import SqlminerError
from sqlminer.db.render import tree_of
from sqlminer.db.spark_dialect import to_spark

ONLY_DUCKDB = {
    "duckdb",
    "script",
    "select",
    "model/substitutes",
    "spark",
    "files",
    "cells",
    "layouts",
    "weblog",
    "logformats",
    "checks",
    "foreign",
    "fuzzy",
    "given_rules",
    "fpgrowth",
    "recommend",
    "evaluate",
    "report",
}
NOT_ON_SPARK = {
    "catalog.if_present",
    "catalog.not_in_source",
    "lines.whole_items",
    "model/changes.recounts",
    "model/run.set_options",
    "model/quality.best_sub_rules",
    "any.union",
    # These read only what the driver has.
    "model/tables.itemsets",
    "model/sequences.stored",
    # And these are the report's.
    "model/periods.sizes",
    "model/periods.trends",
}
STEPS = [
    s
    for s in helpers.STEPS
    if s.topic not in ONLY_DUCKDB and str(s) not in NOT_ON_SPARK and s.signature is None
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
        elif isinstance(node, exp.Order) and isinstance(node.parent, exp.Func):
            yield "an ordered aggregate"
        elif isinstance(node, exp.Explode) and not isinstance(node.parent, exp.Alias | exp.Select):
            yield "unnest inside an expression"
    try:
        to_spark(tree).sql("spark", unsupported_level=sqlglot.ErrorLevel.RAISE)
    except (SqlminerError, sqlglot.UnsupportedError) as error:
        yield str(error)


@pytest.mark.parametrize("step", STEPS, ids=str)
def test_carries_over(step):
    flags = step.conditions - {"anchored"}
    for on in {frozenset(), flags, *(flags - {flag} for flag in flags)}:
        assert list(problems(tree_of(step, on | {"distributed", "lifespan"}))) == []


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

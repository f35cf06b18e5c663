"""Steps are functions: strict about their arguments, and whole once rendered."""

import re
from dataclasses import fields
from importlib.resources import files

import pytest
import sqlglot
from helpers import ROOT, STEPS

from sqlminer.db.render import Renderer
from sqlminer.db.steps import ANY, Step, Topic
from sqlminer.db.values import Column, Table
from sqlminer.records import Shape

FLAGS = {field.name for field in fields(Shape)}


@pytest.mark.parametrize("topic", sorted({step.topic for step in STEPS}))
def test_every_step_renders(topic):
    for step in Topic(topic):
        assert {c for c in step.conditions if c[0] != "$"} <= FLAGS, step
        if step.signature is not None:
            assert step.parameters == set(step.signature), step
            continue
        for on in (False, True):
            shape = Shape(**dict.fromkeys(FLAGS, on))
            arguments = {
                name: Table(("t",)) if on or f"${name}" not in step.conditions else None
                for name in step.parameters
            }
            sql = Renderer("duckdb").statement(step(shape, **arguments))
            assert sql.strip(), step
            assert not re.search(r"\$[a-z_]|\0", sql), step
            assert not any(f"{macro}(" in sql.lower() for macro in step.macros), step


def test_a_missing_or_unused_argument_and_an_unknown_flag_or_step_are_errors():
    with pytest.raises(TypeError, match=r"misses \['source'\]"):
        ANY.everything()
    with pytest.raises(TypeError, match=r"no use for \['extra'\]"):
        ANY.everything(source=Table(("t",)), extra=1)
    with pytest.raises(AttributeError, match="gruoped"):
        Step("any", "typo", "", "SELECT 1  -- if gruoped", None)(Shape())
    with pytest.raises(AttributeError, match="no step 'nothing'"):
        _ = ANY.nothing


def test_a_bound_expression_keeps_its_precedence(con):
    def step(text):
        return Step("any", "test", "", text, None)

    outer = step(
        "SELECT $a % 5, 10 -$b, NOT $c, least_count($d + 0.25, 2 + 2) FROM (SELECT 4 AS x)"
    )
    call = outer(a=step("$x + 3")(x=Column("x")), b=-1, c=step("true OR true")(), d=0.25)
    assert con.sql(Renderer("duckdb").statement(call)).fetchall() == [(2, 11, False, 2)]


def test_topics_are_few_and_short():
    lengths = {
        step.topic: len(
            files("sqlminer.sqlfiles").joinpath(f"{step.topic}.sql").read_text().splitlines()
        )
        for step in STEPS
    }
    assert len(lengths) <= 46
    assert {topic: lines for topic, lines in lengths.items() if lines > 300} == {}


def test_only_the_models_own_sql_names_its_private_tables():
    assert [
        str(s)
        for s in STEPS
        if not s.topic.startswith("model/") and any(p[0] == "_" for p in s.parameters)
    ] == []


@pytest.mark.checkout
def test_every_step_is_used():
    python = "".join(path.read_text() for path in ROOT.glob("sqlminer/**/*.py"))
    called = {macro for step in STEPS for macro in step.macros.values()}
    unused = [
        str(s)
        for s in STEPS
        if s not in called
        and not re.search(rf"\b{s.topic.split('/')[-1].upper()}\.{s.name}\b", python)
    ]
    assert unused == []


def test_a_views_order_does_not_depend_on_its_reader():
    sql = Renderer("duckdb").statement(
        Step("any", "test", "", "SELECT 1 ORDER BY a, b DESC", None)()
    )
    assert sql.endswith("a ASC, b DESC")
    assert sqlglot.parse_one(sql, read="duckdb")

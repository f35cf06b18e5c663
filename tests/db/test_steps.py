"""Steps are functions: strict about their arguments, and whole once rendered."""

import re
from dataclasses import fields
from importlib.resources import files

import pytest
import sqlglot
from helpers import ORDERS, ROOT, STEPS

import sqlminer
from sqlminer.analyses import NAMES
from sqlminer.db.render import Renderer
from sqlminer.db.steps import ANY, Step, Topic
from sqlminer.db.values import Column, Table
from sqlminer.records import Shape

PRIVATE = {name for name in NAMES if name[0] == "_"}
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
    assert sum(not topic.startswith("model/") for topic in lengths) <= 45
    assert {topic: lines for topic, lines in lengths.items() if lines > 300} == {}


def test_no_step_hides_behind_its_flags():
    marked = {
        str(step): len(
            re.findall(r"-- (?:if|unless) ", re.sub(r"(?m)(-- (?:if|unless) ).*", r"\1", step.text))
        )
        for step in STEPS
    }
    assert {step: lines for step, lines in marked.items() if lines > 14} == {}


def test_only_the_models_own_steps_are_given_its_private_tables(con, tmp_path, monkeypatch):
    readers, call = set(), Step.__call__

    def spy(step, *shape, **arguments):
        if any(isinstance(a, Table) and a.parts[-1] in PRIVATE for a in arguments.values()):
            readers.add(step.topic)
        return call(step, *shape, **arguments)

    monkeypatch.setattr(Step, "__call__", spy)
    shop = {"basket": "order_id", "item": "sku", "con": con, "min_support": 0.1}
    for options in (
        {"partners": 3, "by": "store"},
        {"hierarchy": ROOT / "fixtures/categories.csv"},
    ):
        sqlminer.mine(ORDERS, **shop, **options)
        model = sqlminer.refresh(con)
        model.summary(), model.shortlist(), model.tune(alpha=0.3), model.export(tmp_path)
        model.recommend("P01", group="Harbour" if "by" in options else None)
        model.report(tmp_path / "page.html"), sqlminer.check(ORDERS, rules=model)
    assert "model/rules" in readers
    # The last two only store and copy whole tables.
    assert {topic for topic in readers if not topic.startswith("model/")} <= {"duckdb", "any"}


@pytest.mark.checkout
def test_only_the_store_and_the_analyses_name_private_tables():
    naming = {
        path.relative_to(ROOT / "sqlminer").parts[0]
        for path in ROOT.glob("sqlminer/**/*.py")
        if (PRIVATE - {"_run"}) & set(re.findall(r"[\"'](_\w+)", path.read_text()))
    }
    assert naming == {"store", "analyses"}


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

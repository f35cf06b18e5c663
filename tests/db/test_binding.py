"""DuckDB binds every line of the SQL, so that a misspelt name in a rare line cannot hide.

A few tiny runs go through the product while the renderer is traced. A statement that does not bind
fails its run, and a line that no run reaches fails the test.
"""

import gzip
import re
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import ROOT, SQL, STEPS, cli

import sqlminer
from sqlminer.api import functions
from sqlminer.db.duck import DuckDB
from sqlminer.db.render import Renderer, ViewRenderer
from sqlminer.errors import QueryError

#: The steps that only these modules use are bound elsewhere. So are Spark's variants: a step whose
#: comment says "for Spark" or "on a cluster", and a line that ends in `-- if distributed`.
ELSEWHERE = (
    "sources/",  # the readers: tests/sources gives them every kind of file
    "db/foreign", "db/postgres", "db/sqlite",  # other databases' statements: tests/sources
    "deliver/postgresql", "deliver/keys",  # PostgreSQL's: tests/deliver
    "db/spark", "db/cluster",  # Spark's: make test-spark
)  # fmt: skip

TABLES = """
CREATE TABLE lines AS
SELECT *, order_id % 7 AS card, order_id % 3 + 1 AS weight, 'no. ' || order_id AS code
FROM read_csv(getvariable('fixtures') || '/orders.csv') WHERE order_id % 20 = 0;
CREATE TABLE categories AS FROM read_csv(getvariable('fixtures') || '/categories.csv');
CREATE TABLE shares AS SELECT sku, max(price) / 100 AS share FROM lines GROUP BY sku;
CREATE TABLE shelf AS SELECT sku, DATE '2025-02-01' AS "from", DATE '2025-11-01' AS "to" FROM shares;
CREATE TABLE bagged AS SELECT range AS order_id, unnest(range(30)) AS sku FROM range(3);
CREATE TABLE numbers AS SELECT order_id::USMALLINT AS order_id, sku[2:]::INTEGER AS sku, weight % 2 AS half FROM lines;
CREATE TABLE long AS SELECT 1 AS order_id, range AS sku, 'new' AS store FROM range(5001);
CREATE TABLE cases AS SELECT store, quantity, price FROM lines;
"""
SHOP = {"source": "lines", "basket": "order_id", "item": "sku"}
COUNT = {"min_count": 3}
GROUPS = {"by": "store"}
TIME = {"time": "ordered_at"}
VALUE = {"value": "abs(quantity) * price"}
CARD = {"customer": "card"}
KERNEL = {"engine": "fpgrowth"}
WEIGHTS = {"item_weights": "shares", "min_weighted_support": 0.001}
FUZZY = {"source": "cases", "basket": None, "item": None, "layout": "wide", "fuzzy": True}
EVERYTHING = (
    COUNT | TIME | VALUE | CARD
    | {"label": "product", "period": "month", "catalog": "categories", "across": "category"}
    | {"within": 60, "partners": 3, "max_consequent": 2, "negative": True, "min_customers": 1}
)  # fmt: skip
LIFESPAN = TIME | {"lifespan": True, "availability": "shelf"}
TREE = {"hierarchy": "categories", "max_size": 3}
WIDE = {"max_consequent": 2}
CHOSEN = {"exclude": "P02", "consequent": "P03"}

#: The options of each run, beside SHOP's. The engine is SQL unless a run names another.
RUNS = [
    {"top": 5, "require": "P01", "basket_weight": "weight"} | CHOSEN,
    {"top": 1, "source": "bagged"},
    {"top": 20, "basket": "code", "fold_case": True} | KERNEL,
    COUNT | {"source": "numbers"} | KERNEL,
    EVERYTHING | KERNEL | {"materialize": True, "last": 300, "min_interest": 0.001},
    COUNT | {"keep": "closed"},
    COUNT | {"relative_support": 0.3},
    COUNT | {"item_supports": "shares"},
    VALUE | {"min_value": 30} | KERNEL,
    WEIGHTS | WIDE | {"weighting": "mean", "default_weight": 0.1, "min_weighted_confidence": 0.001},
    WEIGHTS | KERNEL | {"weighting": "sum", "min_weighted_support": 0.005},
    WEIGHTS | {"weighting": "max"},
    WEIGHTS | {"weighting": "itw"},
    {"basket_weight": "weight", "top": 20} | KERNEL | WIDE,
    TREE | VALUE | {"bundles": True, "require": "P01"},
    COUNT
    | TIME
    | GROUPS
    | {"basket": "card", "sequences": True, "max_size": 3, "label": "product"},
    FUZZY | {"min_weighted_support": 0.1},
]
#: Runs whose model is also shown and reported on.
SHOWN = [
    VALUE
    | CARD
    | TIME
    | GROUPS
    | {"bundles": True, "substitutes": True, "exclude": "P02", "across": "family"},
    {"basket_weight": "weight", "min_weighted_support": 0.005, "max_size": 4},
    COUNT | TIME | KERNEL | {"sequences": True, "max_size": 2, "time_zone": "Europe/Berlin"},
    COUNT | TIME | WIDE | {"lifespan": True, "obsolete_before": "2025-02-01"},
    VALUE | GROUPS | {"rank_by": "value", "top": 5, "max_size": 3, "max_consequent": 0},
    {"top": 20, "period": "weekday"} | LIFESPAN | TREE | GROUPS | KERNEL,
]
#: Runs that take the ways meant for large data, which these limits open to a few rows.
LARGE_RUNS = [
    COUNT | TREE | GROUPS | VALUE | {"require": "P01"},
    WEIGHTS | {"weighting": "warm", "min_weighted_support": 0.03, "negative": True},
    COUNT | CARD | TIME | {"within": 60},
    GROUPS | {"max_size": 2},
    COUNT | CARD | TIME | {"within": 60, "engine": "auto"},
]
LOW_LIMITS = {
    "_BATCH_CANDIDATES": 20, "_BATCH_PAIRS": 5, "_MANY_JOINED": 0, "_FEW_ROWS": 0, "_MOST_TESTED": 5,
    "_MOST_PAIRS": 100,
}  # fmt: skip
#: Runs whose refusal has SQL of its own.
REFUSED = [
    {"source": "long", "where": "sku < 30", "min_count": 1} | GROUPS,
    {"source": "long", "min_count": 2, "partners": 3} | KERNEL,
    {"source": "missing"},
]


def mine(con, run):
    return sqlminer.mine(con=con, **SHOP | {"engine": "sql"} | run)


def look_at(model, folder):
    model.summary()
    model.shortlist()[0].fetchall()
    model.report(folder / "report.html", overwrite=True)


def exercise(con, folder, patch):
    """Make every run, and use models in each way that has SQL of its own."""
    con.execute("SET VARIABLE fixtures = ?", [str(ROOT / "fixtures")])
    con.execute(TABLES)
    for run in RUNS:
        mine(con, run).summary()
    sqlminer.refresh(con)  # the last of them, whose support is not a plain count
    for run in REFUSED:
        with pytest.raises(sqlminer.SqlminerError) as refusal:
            mine(con, run)
        assert not isinstance(refusal.value, QueryError)

    for run in SHOWN:
        look_at(model := mine(con, run), folder)
    model.recommend("P01", group="Station")
    model.export(folder / "export", "csv", ["items", "rules"])
    sqlminer.check("lines", rules=model, con=con)
    log = ROOT / "fixtures" / "access.log"
    for level in (0.05, 1e-30):  # with findings, and without
        look_at(sqlminer.mine(log, layout="weblog", significance=level, con=con), folder)
    sqlminer.sessions(log, con=con)
    functions._macro.cache_clear()
    sqlminer.install(con)
    sqlminer.sql(con, "DROP MODEL mining")

    packed = (ROOT / "fixtures" / "format1" / "models.duckdb.gz").read_bytes()
    (old := folder / "old.duckdb").write_bytes(gzip.decompress(packed))
    for name in ("groups", "refreshed"):
        with sqlminer.load(old, name) as model:
            look_at(model, folder)

    packed = (ROOT / "fixtures" / "format2" / "models.duckdb.gz").read_bytes()
    (newer := folder / "newer.duckdb").write_bytes(gzip.decompress(packed))
    sqlminer.refresh(newer, "refreshed").close()
    sqlminer.mine(ROOT / "fixtures" / "office.csv", basket="order_id", item="product", con=con)

    sqlminer.mine(**SHOP | COUNT, db=old, out=(out := folder / "out.duckdb")).close()
    assert (
        cli("show", "itemsets", "--db", out, "--columns", "items", "--format", "csv").exit_code == 0
    )

    mine(con, COUNT | {"source": "numbers", "by": "half"})
    con.execute("DELETE FROM numbers WHERE sku = 1; ALTER TABLE numbers ALTER half TYPE VARCHAR")
    patch.chdir(folder)
    for _ in range(2):  # from another folder: with a change, and without
        sqlminer.refresh(con)

    for run, group in (
        (EVERYTHING | CHOSEN | {"negative": False}, None),
        (EVERYTHING | GROUPS | {"indirect_norm": "max", "min_lift": 1}, "Station"),
    ):
        con.execute(sqlminer.compile(**SHOP | run, max_size=3))
        look_at(model := sqlminer.refresh(con), folder)
        for method in ("partners", "rules", "popular"):
            model.recommend("P01", group=group, method=method)
        model.recommend("lines", basket="order_id", item="sku", group=group)
        sqlminer.check("lines", rules=model, con=con)
    model.tune(alpha=1)
    model.export(folder / "export.xlsx")
    sqlminer.check(**SHOP | GROUPS, rules="SELECT 'P01, P02', 'P99'", con=con)
    for trial in (
        {},
        {"partners": 3},
        {"partners": 3, "question": "item", "holdout_by": "time"} | TIME,
    ):
        sqlminer.evaluate(**SHOP | COUNT | trial, con=con, alphas=[0.5])

    lower(patch, _BUCKETS=8, MOST_ROWS=2)
    look_at(mine(con, COUNT | {"out": out}), folder)
    lower(patch, **LOW_LIMITS)
    patch.setattr(DuckDB, "slices", lambda self, rows: 2)
    for run in LARGE_RUNS:
        mine(con, run).shortlist()[0].fetchall()


def lower(patch, **limits):
    """Set these constants of the package, in whichever modules have them."""
    modules = [module for name, module in sys.modules.items() if name.startswith("sqlminer.")]
    for name, value in limits.items():
        homes = [module for module in modules if name in vars(module)]
        assert homes, f"No module has the constant {name}. Give its new name here."
        for module in homes:
            patch.setattr(module, name, value)


def parts(step):
    """Each line of a step that has code, as a step of its own."""
    lines = enumerate(step.text.splitlines())
    return {at: replace(step, text=line) for at, line in lines if line.partition("--")[0].strip()}


def trace(patch):
    """From now on, note the conditions under which each step and macro is rendered."""
    seen = defaultdict(set)

    def note(step, on):
        if on not in seen[step]:
            seen[step].add(on)
            called = re.findall(r"(\w+)\(", re.sub("--.*", "", step.under(on)))
            for name in step.macros.keys() & called:
                note(step.macros[name], on)

    def traced(statement):
        def noting(self, call):
            note(call.step, call.on)
            return statement(self, call)

        return noting

    for renderer in (Renderer, ViewRenderer):
        patch.setattr(renderer, "statement", traced(renderer.statement))
    return seen


def bound_elsewhere():
    package, users = Path(sqlminer.__file__).parent, defaultdict(set)
    for path in package.rglob("*.py"):
        for use in re.findall(r"\b[A-Z_]+\.\w+", path.read_text()):
            users[use].add(path.relative_to(package).as_posix())

    def users_of(step):
        callers = [other for other in STEPS if step in other.macros.values()]
        return users[f"{step.topic.split('/')[-1].upper()}.{step.name}"].union(
            *map(users_of, callers)
        )

    return {
        step
        for step in STEPS
        if re.search("[Ff]or Spark|[Oo]n a cluster", step.about)
        or ((by := users_of(step)) and all(u.startswith(ELSEWHERE) for u in by))
    }


def unreached(step, seen):
    file = (SQL / f"{step.topic}.sql").read_text()
    start = file.index(step.text, re.search(rf"^-- name: {step.name}\b", file, re.M).start())
    first = file.count("\n", 0, start) + 1
    if not seen:
        return [f"sql/{step.topic}.sql:{first}: the whole step {step.name}"]
    return [
        f"sql/{step.topic}.sql:{first + at}: in {step.name}: {' '.join(line.text.split())}"
        for at, line in parts(step).items()
        if not any(line.under(on) for on in seen) and " if distributed" not in line.text
    ]


def test_duckdb_binds_every_line(con, tmp_path, monkeypatch):
    seen, excepted = trace(monkeypatch), bound_elsewhere()
    exercise(con, tmp_path, monkeypatch)
    missed = [line for s in STEPS if s not in excepted for line in unreached(s, seen[s])]
    if missed:
        pytest.fail(
            "No run gave DuckDB these lines. In tests/db/test_binding.py, add options that reach "
            "them to RUNS, or a call to exercise(). If nothing can reach them, delete them.\n"
            + "\n".join(missed),
            pytrace=False,
        )

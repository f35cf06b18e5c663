"""A run as one SELECT, and the SQL functions that are made of such SELECTs."""

import json
import os
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import duckdb
import pyarrow as pa
import pytest
from helpers import ORDERS, ROOT, cli
from hypothesis import given, settings
from hypothesis import strategies as st
from planted import confidences, planted, supports

import sqlminer
from sqlminer import SqlminerError

SHOP = {"basket": "order_id", "item": "sku"}
CALLS = {
    "itemsets": "", "rules": "", "complex_rules": "", "findings": "", "families": "",
    "lifespan_rules": ", 'ordered_at'", "weighted_rules": ", 'weight'",
}  # fmt: skip


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A file with the functions, and the demo shop as `orders`."""
    file = tmp_path_factory.mktemp("functions") / "shop.duckdb"
    assert cli("install", "--db", file).exit_code == 0
    with duckdb.connect(file) as con:
        more = "order_id % 301 AS card, quantity * price AS amount, sku[2:]::INT % 4 + 1 AS weight"
        con.read_csv(str(ORDERS)).project(f"*, {more}").create("orders")
    return file


@pytest.fixture
def db(shop):
    with duckdb.connect(shop, read_only=True) as con:
        yield con


def call(db, function, *columns, **arguments):
    named = [f'"{name}" := ${name}' for name in arguments]
    return db.sql(
        f"FROM sqlminer.{function}({', '.join([*map(repr, columns), *named])})", params=arguments
    )


def rows_of(relation):
    return sorted(relation.fetchall(), key=repr)


def assert_equals_view(ours, view):
    """Columns that the view lacks are NULL."""
    assert [name for name in ours.columns if name in view.columns] == view.columns
    ours = pa.table(ours)
    assert all(ours[n].null_count == len(ours) for n in ours.column_names if n not in view.columns)
    found, expected = ours.select(view.columns), pa.table(view)
    assert found.schema.types == expected.schema.types
    assert sorted(found.to_pylist(), key=repr) == sorted(expected.to_pylist(), key=repr)


@settings(max_examples=6)
@given(
    data=planted,
    support=st.none() | supports,
    count=st.sampled_from([None, 3]),
    confidence=confidences,
    size=st.integers(1, 6),
)
def test_each_function_equals_its_view(shop, data, support, count, confidence, size):
    table = data.table()
    weights = [item and ord(item) % 3 + 0.5 for item in table["i"].to_pylist()]
    table = table.append_column("iw", [pa.array(weights, pa.float64())])
    given = {"min_support": support, "min_count": count}
    by_default = {} if support or count else {"min_support": 0.01}
    confident, sized = {"min_confidence": confidence}, {"max_size": size}
    with duckdb.connect(shop, read_only=True) as db:
        db.register("t", table)
        for function, columns, arguments, view, options in (
            ("itemsets", [], sized, "itemsets", by_default),
            ("rules", [], sized | confident, "rules", by_default),
            ("complex_rules", [], confident, "complex_rules", by_default),
            ("lifespan_rules", ["t"], sized | {"min_duration": count}, "rules", by_default | {"time": "t", "lifespan": True}),
            ("weighted_rules", ["iw"], sized, "rules", {
                "item_weights": {item: ord(item) % 3 + 0.5 for item in "ABCDEFG"},
                "min_weighted_support": 0.01 if by_default else None,
            }),
        ):  # fmt: skip
            model = sqlminer.mine(table, basket="b", item="i", **given | arguments | options)
            ours = call(db, function, "t", "b", "i", *columns, **given | arguments)
            assert_equals_view(ours, model.view(view))


@settings(max_examples=5)
@given(
    part=st.integers(0, 9),
    columns=st.sets(
        st.sampled_from(
            [
                ("label", "product"),
                ("customer", "card"),
                ("time", "ordered_at"),
                ("value", "amount"),
            ]
        )
    ),
    numbers=st.sampled_from([{}, {"min_count": 30}, {"min_support": 0.01, "min_confidence": 0.5}]),
)
def test_findings_and_families_equal_their_views(shop, part, columns, numbers):
    query, arguments = f"FROM orders WHERE order_id % 10 <> {part}", dict(columns) | numbers
    with duckdb.connect(shop, read_only=True) as db:
        db.register("t", table := pa.table(db.sql(query)))
        model = sqlminer.mine(
            table, **SHOP, **arguments | ({} if numbers else {"min_count": 5}), max_size=2
        )
        assert len(model.families) > 1
        for view in ("findings", "families"):
            assert_equals_view(
                call(db, view, "t", "order_id", "sku", **arguments), model.view(view)
            )


@pytest.mark.parametrize(
    "spelling",
    ["t::DATE", "t::TIMESTAMP", "t", "t::TIMESTAMP::VARCHAR", "epoch(t)::BIGINT // 86400"],
)
def test_times_of_any_type(db, spelling):
    start = datetime(2024, 3, 1, 23, tzinfo=UTC)
    lines = [
        {"b": b, "i": i, "t": start + timedelta(b)}
        for b, s in enumerate(["A", "C", "AB", "AB", "C", "B"])
        for i in s
    ]
    db.execute("SET TimeZone = 'UTC'")
    db.register("lines", pa.Table.from_pylist(lines))
    db.register("t", table := pa.table(db.sql(f"SELECT b, i, {spelling} AS t FROM lines")))
    db.execute("SET TimeZone = 'Asia/Tokyo'")
    model = sqlminer.mine(
        table, basket="b", item="i", time="t", lifespan=True, min_support=0.7, min_duration=2
    )
    assert len(model.rules) == 2
    assert_equals_view(
        call(db, "lifespan_rules", "t", "b", "i", "t", min_support=0.7, min_duration=2), model.rules
    )


@pytest.mark.parametrize("table", ["lines", "items", "chosen", "source", "sqlminer_source", "it's"])
def test_any_names_stay_names(db, table):
    names = ("count", "min_count", "basket", "item", "label", 'a "b"; --')
    renamed = ", ".join(
        f'{old} AS "{new.replace(chr(34), 2 * chr(34))}"'
        for old, new in zip(
            ("order_id", "sku", "product", "card", "amount", "ordered_at"), names, strict=True
        )
    )
    ours = db.execute(
        f'WITH "{table}" AS (SELECT {renamed} FROM orders WHERE store = ?) '
        'FROM sqlminer.findings(?, ?, ?, label := ?, customer := ?, value := ?, "time" := ?)',
        ["Old Town", f'"{table}"', "COUNT", *names[1:]],
    ).fetchall()
    options = {
        "label": "product",
        "customer": "card",
        "value": "amount",
        "time": "ordered_at",
        "min_count": 5,
    }
    model = sqlminer.mine(
        pa.table(db.sql("FROM orders WHERE store = 'Old Town'")), **SHOP, **options, max_size=2
    )
    assert sorted(ours, key=repr) == rows_of(model.findings) != []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "rules('orders', 'order_id', 'sku', min_support := 10)",
            "min_support must be a share.*not 10",
        ),
        ("itemsets('orders', 'order_id', 'sku', min_support := 0)", "min_support must be a share"),
        (
            "rules('orders', 'order_id', 'sku', max_size := 7)",
            "max_size must be a whole number from 1 to 6",
        ),
        (
            "findings('orders', 'order_id', 'sku', min_count := 0.5)",
            "min_count must be a whole number",
        ),
        ("families('orders', 'order_id', 'sku', min_confidence := 50)", "min_confidence must be"),
        ("rules('orders', 'order_id', 'nope')", "nope.*not found"),
        ("findings('orders', 'order_id', 'sku', customer := 'nope')", "nope.*not found"),
        (
            "weighted_rules('orders', 'order_id', 'sku', 'quantity')",
            "column of weights must be finite",
        ),
        ("lifespan_rules('orders', 'order_id', 'sku', 'store')", "Cannot read the time"),
        (
            "findings('orders', 'order_id', 'sku', customer := 'product')",
            "the same on all of a basket's rows",
        ),
    ],
)
def test_a_bad_argument_is_named(db, text, message):
    with pytest.raises(duckdb.Error, match=message):
        db.sql(f"FROM sqlminer.{text}").fetchall()


def test_no_setting_changes_a_result(db):
    def results():
        cased = "SELECT * REPLACE (if(order_id % 3 = 0, lower(sku), sku) AS sku) FROM orders"
        return [
            rows_of(
                db.sql(
                    f"WITH t AS ({cased}) FROM sqlminer.{name}('t', 'order_id', 'sku'{more}, label := 'product')"
                )
            )
            for name, more in CALLS.items()
        ]

    expected = results()
    assert all(expected)
    db.execute(
        "SET SESSION default_order = 'DESC'; SET SESSION default_null_order = 'NULLS_FIRST';"
        "SET SESSION default_collation = 'nocase'; SET integer_division = true;"
        "SET ieee_floating_point_ops = false; SET disable_timestamptz_casts = true;"
        "SET TimeZone = 'Asia/Tokyo'; SET Calendar = 'japanese'"
    )
    assert results() == expected


def test_stock_duckdb_calls_each_from_a_read_only_or_attached_file(shop):
    queries = [
        f"SELECT count(*) FROM sqlminer.{n}('orders', 'order_id', 'sku'{more})"
        for n, more in CALLS.items()
    ]
    program = f"""
import duckdb, json, sys
sys.modules['sqlminer'] = None
with duckdb.connect({str(shop)!r}, read_only=True) as con:
    counts = [con.sql(query).fetchall()[0][0] for query in {queries!r}]
duckdb.execute("ATTACH '{shop}' AS other (READ_ONLY); CREATE VIEW orders AS FROM other.orders")
assert counts == [duckdb.sql(q.replace('sqlminer.', 'other.sqlminer.')).fetchall()[0][0] for q in {queries!r}]
print(json.dumps(counts))"""
    python = os.environ.get("SQLMINER_STOCK_PYTHON", sys.executable)
    result = subprocess.run([python, "-c", program], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    with duckdb.connect(shop, read_only=True) as con:
        assert json.loads(result.stdout) == [con.sql(query).fetchall()[0][0] for query in queries]
    assert all(json.loads(result.stdout))


@pytest.mark.parametrize("printed", [False, True])
def test_install_replaces_only_its_own(con, printed):
    def install():
        return con.execute(cli("install").stdout) if printed else sqlminer.install(con)

    con.execute("CREATE SCHEMA sqlminer; CREATE MACRO sqlminer.mine() AS 1")
    install(), install()
    assert con.sql("SELECT sqlminer.mine()").fetchall() == [(1,)]
    assert (
        len(con.sql(f"WITH t AS (FROM '{ORDERS}') FROM sqlminer.rules('t', 'order_id', 'sku')"))
        > 200
    )
    con.execute("DROP MACRO TABLE sqlminer.rules; CREATE MACRO sqlminer.rules() AS TABLE SELECT 2")
    with pytest.raises((SqlminerError, duckdb.Error), match=r"rules.*did not make"):
        install()
    if printed:
        con.rollback()
    assert con.sql("FROM sqlminer.rules()").fetchall() == [(2,)]


@pytest.mark.parametrize(
    "options",
    [
        {
            "by": "store",
            "time": "ordered_at",
            "period": "month",
            "value": "amount",
            "customer": "card",
            "within": 120,
        }
        | {
            "bundles": True,
            "negative": True,
            "partners": 3,
            "min_count": 8,
            "label": "product",
            "indirect_norm": "max",
        },
        {
            "catalog": str(ROOT / "fixtures" / "categories.csv"),
            "across": "department",
            "max_consequent": 2,
        },
    ],
)
def test_any_view_as_one_select(db, con, options):
    con.from_arrow(pa.table(db.table("orders"))).create("orders")
    con.execute(sqlminer.compile("orders", **SHOP, **options, max_size=3))
    model = sqlminer.load(con)
    # The views left out take nothing that these do not.
    for view in set(model.views) - {
        "run",
        "all_rules",
        "pairs",
        "rule_groups",
        "indirect_rules",
        "partial_indirect_rules",
        "closed_itemsets",
    }:
        if "by" in options or view in ("findings", "rules", "items"):
            query = sqlminer.compile("orders", **SHOP, **options, max_size=3, view=view)
            assert [s.type for s in duckdb.extract_statements(query)] == [
                duckdb.StatementType.SELECT
            ]
            assert rows_of(db.sql(query)) == rows_of(model.view(view)) != [], view


def test_a_select_keeps_only_what_it_needs_and_its_guards(db):
    def select(view, **options):
        return sqlminer.compile("orders", **SHOP, min_count=5, max_size=3, view=view, **options)

    assert "apriori." in select("rules") and "apriori." not in select("findings")
    with pytest.raises(duckdb.Error, match="would pass 100 itemsets"):
        db.sql(select("rules", max_itemsets=100)).fetchall()
    with pytest.raises(duckdb.Error, match="--basket-weight must be one"):
        db.sql(select("itemsets", basket_weight="price")).fetchall()
    with pytest.raises(SqlminerError, match="no view 'rulez'"):
        select("rulez")
    assert (
        "WITH"
        in cli("compile", "t", "--basket=b", "--item=i", "--max-size=2", "--view=rules").stdout
    )


def test_an_error_names_an_argument_and_no_option(db):
    with pytest.raises(duckdb.Error, match=r": customer must be the same"):
        call(db, "findings", "orders", "order_id", "sku", customer="sku").fetchall()
    script = cli("install").stdout
    assert "Raise min_support or min_count, lower max_size" in script
    assert not re.findall(r"--(?:top|where|engine|max-itemsets|default-weight)", script)

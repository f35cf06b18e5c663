"""A group's column may have any name that no view shows, even one that a step uses inside."""

import re

import pytest
from helpers import ORDERS, SQL

import sqlminer
from sqlminer import SqlminerError
from sqlminer.analyses import VIEWS

TOPICS = [
    *SQL.glob("model/*.sql"),
    *(SQL / f"{name}.sql" for name in ("macros", "given_rules", "recommend", "report", "deliver")),
]
WORDS = sorted(
    {word for file in TOPICS for word in re.findall(r"\bAS (?!model_)([a-z]\w*)", file.read_text())}
    - {column for name, view in VIEWS.items() if name != "run" for column in view.comments}
)
OPTIONS = {
    "basket": "order_id",
    "item": "product",
    "min_count": 30,
    "time": "ordered_at",
    "period": "quarter",
}


def test_inner_names_change_nothing(con, tmp_path):
    def results(names):
        columns = ", ".join(f"'x' AS \"{name}\"" for name in names)
        source = f"SELECT order_id, product, ordered_at, {columns} FROM '{ORDERS}'"
        sqlminer.mine(source, con=con, by=names, negative=True, **OPTIONS)
        model = sqlminer.refresh(con)
        model.report(tmp_path / "report.html")
        found = {view: model.view(view) for view in model.views if view != "run"}
        found |= {"check": sqlminer.check(source, rules=model), "first": model.shortlist()[0]}
        # Ids depend on the group's values.
        kept = "COLUMNS(lambda c: c NOT IN ({}) AND c NOT LIKE '%\\_id' ESCAPE '\\')".format(
            ", ".join(map(repr, names))
        )
        rows = {
            name: sorted(rows.project(kept).fetchall(), key=repr) for name, rows in found.items()
        }
        return rows, model.recommend("gin", group=["x"] * len(names)).fetchall()

    assert len(WORDS) > 50
    assert results(WORDS) == results(["store"])


def test_the_group_of_null_can_be_asked(con):
    source = f"SELECT order_id, product, nullif(store, 'Station') AS store FROM '{ORDERS}'"
    model = sqlminer.mine(source, con=con, basket="order_id", item="product", by="store")
    alone = sqlminer.mine(
        f"FROM '{ORDERS}' WHERE store = 'Station'", basket="order_id", item="product"
    )
    for group in ("NULL", [None]):
        assert model.recommend("gin", group=group).fetchall() == alone.recommend("gin").fetchall()
    with pytest.raises(SqlminerError, match="'NULL'"):
        model.recommend("gin")


@pytest.mark.parametrize(
    ("view", "condition", "filter"),
    [
        ("itemsets", "count > 1234", "count>1234"),
        ("rules", "count > 1234", "count>1234"),
        ("pairs", "store = 'Station'", "by1='Station'"),
        ("items", "item = 'gin'", "item='gin'"),
    ],
)
def test_a_filter_on_a_view_reaches_its_tables(con, view, condition, filter):
    con.execute(
        "PRAGMA explain_output = 'physical_only'; SET disabled_optimizers = 'statistics_propagation'"
    )
    sqlminer.mine(ORDERS, con=con, basket="order_id", item="product", by="store", min_count=30)
    [(_, plan)] = con.execute(
        f"EXPLAIN (FORMAT json) FROM mining.{view} WHERE {condition}"
    ).fetchall()
    scanned_with = re.findall(r'"Filters": ("[^\n]*|\[[^\]]*)', plan)
    assert any(filter in re.sub(r'[\s"\\]', "", found) for found in scanned_with)

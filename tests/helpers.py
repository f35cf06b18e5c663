import os
from importlib.resources import files
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import strategies as st

from sqlminer.cli import main
from sqlminer.db.steps import Topic

ROOT = Path(__file__).parent.parent
ORDERS = ROOT / "fixtures" / "orders.csv"
SQL = Path(str(files("sqlminer.sqlfiles")))
STEPS = [
    step
    for file in sorted(SQL.rglob("*.sql"))
    for step in Topic(file.relative_to(SQL).with_suffix("").as_posix())
]
ENGINES = ["sql", "fpgrowth"]

shares = st.integers(1, 20).map(lambda twentieths: twentieths / 20)


def public(name):
    if "SQLMINER_DATA" not in os.environ:
        pytest.skip("SQLMINER_DATA is not set")
    return Path(os.environ["SQLMINER_DATA"], name)


def baskets(text):
    """'2*AB C' is two baskets of A and B, and one of C."""
    words = (word.rpartition("*") for word in text.split())
    return [list(items) for times, _, items in words for _ in range(int(times or 1))]


def itemsets(model, column="count", view="itemsets"):
    rows = model.view(view).project(f"items, {column}").fetchall()
    found = {tuple(items): value for items, value in rows}
    assert len(found) == len(rows)
    return found


def spelt(found):
    return {"".join(map(str, itemset)): value for itemset, value in found.items()}


def rules(model, columns="count, antecedent_count, consequent_count, baskets", view="rules"):
    rows = model.view(view).project(f"antecedent_items, consequent_items, {columns}").fetchall()
    found = {(tuple(a), tuple(c)): tuple(rest) for a, c, *rest in rows}
    assert len(found) == len(rows)
    return found


def every_row(model):
    return {
        view: sorted(model.view(view).fetchall(), key=repr) for view in model.views if view != "run"
    }


def totals(model):
    return model.itemsets.aggregate("count(*), sum(count)").fetchall()[0]


def one(relation, columns):
    [row] = relation.project(columns).fetchall()
    return row if len(row) > 1 else row[0]


def cli(*arguments, input=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=input, catch_exceptions=False)

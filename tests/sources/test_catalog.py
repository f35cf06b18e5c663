"""--item and --label from the product table."""

import duckdb
import pandas as pd
import pytest
from helpers import itemsets, one
from six_baskets import LINES, NAMES, assert_right

import sqlminer
from sqlminer import SqlminerError

SOLD = [(key, f"{item[0]}{key % 2}") for key, item in LINES] + [(1, "x9")]
PRODUCTS = [
    (f"{name[0]}{n}", f"{name} no. {n}", name, "drink" if name != "jam" else "food")
    for name in NAMES
    for n in (0, 1)
]


@pytest.fixture
def shop(file):
    lines = file("order,SKU\n" + "".join(f"{key},{sku}\n" for key, sku in SOLD))
    rows = "".join(",".join(row) + "\n" for row in PRODUCTS)
    return lines, {
        "basket": "order",
        "catalog": file("sku,name,type,aisle\n" + rows, "products.csv"),
    }


def test_the_item_is_the_catalogs(shop):
    lines, options = shop
    model = sqlminer.mine(lines, item="Type", label="aisle", across="aisle", **options)
    assert_right(model)
    assert "lacks the 'SKU' of 1 of the rows, such as 'x9'" in model.summary()
    assert one(model.items.filter("item = 'jam'"), "label, aisle") == ("food", "food")
    assert "name" not in model.items.columns
    with pytest.raises(SqlminerError, match="one 'name' for each 'type'"):
        sqlminer.mine(lines, item="type", across="name", **options)


def test_the_label_is_the_catalogs_and_a_line_without_one_stays(shop):
    lines, options = shop
    model = sqlminer.mine(lines, item="sku", label="name", min_count=1, **options)
    labels = dict(model.items.project("item, label").fetchall())
    assert (labels["t1"], labels["x9"]) == ("tea no. 1", "x9")


def test_the_sources_own_column_wins_and_a_key_is_needed(shop):
    frame = pd.DataFrame(SOLD, columns=["order", "sku"])
    assert_right(sqlminer.mine(frame, item="type", **shop[1]))
    assert itemsets(sqlminer.mine(frame.assign(type="own"), item="type", **shop[1])) == {
        ("own",): 6
    }
    with pytest.raises(SqlminerError, match="first column is 'sku'"):
        sqlminer.mine(frame.rename(columns={"sku": "code"}), item="type", **shop[1])
    with pytest.raises(SqlminerError, match="has no 'sku' of the source"):
        sqlminer.mine(frame.assign(sku="?1"), item="type", **shop[1])


def test_check_and_refresh_look_up_too(shop, con, caplog):
    lines, options = shop
    model = sqlminer.mine(lines, item="type", con=con, **options)
    caplog.clear()
    checked = sqlminer.check(lines, rules=model)
    assert len(checked.filter("count = model_count")) == len(model.rules) > 0
    assert "'x9'" in caplog.text
    assert_right(sqlminer.refresh(con))
    options["catalog"].unlink()  # a source that has the item needs none
    assert len(
        sqlminer.check(pd.DataFrame(LINES, columns=["order", "type"]), rules=sqlminer.load(con))
    )


def test_a_table_in_sqlite(shop, tmp_path):
    import sqlite3
    from contextlib import closing

    with closing(sqlite3.connect(tmp_path / "shop.db")) as other:
        pd.DataFrame(SOLD * 30, columns=["order", "sku"]).to_sql("sold", other, index=False)
    model = sqlminer.mine("sold", source_db=tmp_path / "shop.db", item="type", **shop[1])
    assert_right(model)
    assert "of 30 of the rows" in model.summary()


def test_a_script_refuses_by_name(shop, con):
    lines, options = shop
    own = f"SELECT *, 'n' AS name, 1 AS key FROM '{lines}'"
    con.execute(sqlminer.compile(own, item="key", min_count=1, max_size=2, **options))
    with pytest.raises(duckdb.Error, match="cannot take --item or --label from --catalog"):
        con.execute(sqlminer.compile(lines, item="type", min_count=1, max_size=2, **options))


@pytest.mark.parametrize(("column", "expected"), [("aisle", None), ("Family", "food")])
def test_across_family_needs_no_such_column(shop, file, con, caplog, column, expected):
    skus = {sku for _, sku in SOLD}
    catalog = file(f"sku,{column}\n" + "".join(f"{sku},food\n" for sku in skus), "kinds.csv")
    options = {
        "basket": "order",
        "item": "sku",
        "across": "family",
        "catalog": catalog,
        "min_count": 1,
        "max_size": 2,
    }
    sqlminer.mine(shop[0], con=con, **options)
    con.execute(sqlminer.compile(shop[0], into="script", **options))
    for schema in ("mining", "script"):
        assert con.sql(f'SELECT DISTINCT "across" FROM {schema}._catalog').fetchall() == [
            (expected,)
        ]
    assert "--across" not in caplog.text

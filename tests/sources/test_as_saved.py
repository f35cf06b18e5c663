"""Files shaped like real exports: the right answer, or a stop whose command gives it."""

import json
import re
import shlex
from datetime import date
from itertools import count

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import baskets, cli, itemsets, one, rules, spelt
from six_baskets import (
    COLUMNS,
    LONG,
    MATRIX,
    NAMES,
    SAVED,
    SIX,
    assert_read_right,
    assert_right,
    read,
)

import sqlminer
from sqlminer import SqlminerError
from sqlminer.cli.mine import mine
from sqlminer.options import SPECS
from sqlminer.specs import written_for


@pytest.fixture
def mined(tmp_path):
    """Runs a command, or the one that it suggests if it must stop. Returns the model and the summary."""

    def run(path, options="", stops=None):
        out = ("--out", tmp_path / "model.duckdb")
        result = cli("mine", path, *shlex.split(options), *out)
        if stops:
            assert result.exit_code == 1
            assert stops in result.stderr
            result = cli(*shlex.split(result.stderr.partition("This may fit: sqlminer ")[2]), *out)
        assert result.exit_code == 0, result.stderr
        return sqlminer.load(out[1])

    return run


def read_as_told(path, options, stops):
    """The baskets that a command reads, or the one that it suggests if it must stop."""

    def run(words):
        given = mine.make_context("mine", words).params
        return read(given["source"], **{n: v for n, v in given.items() if n in SPECS and v != ()})

    words = [str(path), *shlex.split(options)]
    if stops:
        with written_for("shell"), pytest.raises(SqlminerError, match=re.escape(stops)) as stop:
            run(words)
        words = shlex.split(str(stop.value).partition("This may fit: sqlminer mine ")[2])
    return run(words)


@pytest.mark.parametrize(
    ("name", "options", "stops"),
    [
        ("shop-export.csv", "--basket Name --item 'Lineitem name' --by Source", None),
        ("shop-export.csv", """--basket Name --item 'Lineitem name' --where '"Financial Status" = $$paid$$'""", None),
        ("blank-repeats.csv", "--basket Order --item Product", "--fill-down"),
        ("cell-python-lists.csv", "--basket order_id --item products", None),
        ("cell-python-lists.csv", "--item products", None),
        ("cell-commas.csv", "--basket order_id --item items", "--split ,"),
        ("quoted-lines.csv", "--layout baskets", "--split ,"),
        ("words.txt", "--layout baskets", "--split space"),
        ("nested.json", "--basket id --item line_items.sku", None),
        ("nested.json", "--item line_items.sku --value line_items.quantity", None),
        ("nested.json", "--basket id --item line_items", "line_items.sku"),
        ("count-first.csv", "--layout baskets --header", None),
        ("count-first.csv", "--layout baskets", "--header"),
        ("index-first.csv", "--layout baskets", "--header"),
        ("lone-header.csv", "--layout baskets", "--header"),
        ("two-exports.csv", "--basket order_id --item product", None),
        ("no-header-long.csv", "--no-header --basket column1 --item column2", None),
        ("no-header-long.csv", "--basket s1 --item tea", "--no-header"),
        ("r-rownames.csv", "--basket order --item product", None),
        *(
            (name, "", "Name the columns")
            for name in (
                "shop-export.csv", "date-first.csv", "line-id-first.csv", "no-header-long.csv", "nested.json",
                "blank-repeats.csv", "cell-commas.csv", "cell-python-lists.csv", "count-first.csv", "index-first.csv",
                "lone-header.csv", "quoted-lines.csv", "words.txt", "two-exports.csv", "r-rownames.csv", "money.csv",
                "date-and-time.csv",
            )
        ),
    ],
)  # fmt: skip
def test_the_six_baskets(name, options, stops):
    assert_read_right(read_as_told(SAVED / name, options, stops))


@pytest.mark.parametrize(
    "name", ["shop-export.csv", "nested.json", "count-first.csv", "cell-commas.csv"]
)
def test_the_suggested_command_gives_the_right_model(mined, name):
    with mined(SAVED / name, stops="Name the columns") as model:
        assert_right(model)


def _rows(row):
    return "".join(row(key, basket) + "\n" for key, basket in enumerate(SIX, 1))


REPEATS = "order,item\n" + _rows(lambda key, b: f"{key}," + "\n,".join(b))


def _onehot(header="", last=lambda row: ""):
    return (
        ",".join(NAMES)
        + header
        + "\n"
        + "".join(",".join(map(str, r)) + last(r) + "\n" for r in MATRIX.astype(int))
    )


@pytest.mark.parametrize(
    ("content", "options", "stops"),
    [
        (_rows(lambda key, b: f"{len(b)};" + ";".join(b)), "--layout baskets", None),
        (_rows(lambda key, b: f"2024-03-0{key // 2 + 1}," + ",".join(b)), "--layout baskets", "--ignore column1"),
        ("Till,Item 1,Item 2,Item 3\n" + _rows(lambda key, b: "north," + ",".join(b)), "--layout baskets --header", "--ignore Till"),
        ("order,item\n" + _rows(lambda key, b: f"{key}," + " | ".join(b)), "--basket order --item item", "--split '|'"),
        ("order,item\n" + _rows(lambda key, b: f'{key},"{tuple(b)}"'), "--basket order --item item", None),
        ("order,item\n" + _rows(lambda key, b: f'{key},"{np.array(b)}"'), "--basket order --item item", None),
        ("order\titem\n" + _rows(lambda key, b: f"{key}\t{{{','.join(b)}}}"), "--basket order --item item", None),
        ("order;item\n" + _rows(lambda key, b: f"{key};" + str(b).replace("'", '"')), "--basket order --item item", None),
        (LONG.replace("\n3,tea", "\n\ufeffOrder,Item\n3,tea"), "--basket order --item item", None),
        (LONG + "Total,11\n", "--basket order --item item", "looks like a sum"),
        (_onehot(",Total", lambda row: f",{sum(row)}"), "--layout onehot", None),
        (_onehot(",size", lambda row: f",{sum(row)}"), "--layout onehot", "--ignore size"),
        (_onehot().replace("0", "0E+00").replace("\n1", "\n1.0E+00"), "--layout onehot", None),
        (_onehot().replace("0", "n/a"), "--layout onehot", None),
        ("id," + _onehot().replace("\n", "\nx,")[:-2].replace("x", "T{}").format(*range(6)) + "Total,4,3,2,2\n", "--layout onehot --basket id", "a sum"),
        ("id," + _onehot().replace("\n", "\nx,")[:-2].replace("x", "T{}").format(*range(6)) + "All,4,3,2,2\n", "--layout onehot --basket id", "a sum"),
        ("Kunde," + _onehot().replace("\n", "\nx,")[:-2].replace("x", "10{}").format(*range(6)), "--layout onehot", "--basket Kunde"),
        (LONG + "Gesamt,\n", "--basket order --item item", "looks like a sum"),
        ("order,item\n" + _rows(lambda key, b: "".join(f"{key},{i}\n" for i in b) + f"{key} Total,") + "Grand Total,\n", "--basket order --item item", "a sum"),
        (LONG + "NULL,tea\nNULL,gin\n", "--basket order --item item", "without a key"),
        ("V1,V2,V3\n" + _rows(lambda key, b: ",".join([*b, "NA", "NA"][:3])), "--layout baskets", "--header"),
        ("Items Purchased\n" + _rows(lambda key, b: ",".join(b)), "--layout baskets", "--header"),
        (_rows(lambda key, b: ",".join(b) + f",{len(b)}"), "--layout baskets", None),
        (_rows(lambda key, b: f"2024-03-0{key // 4 + 1}," + ",".join(b)), "--layout baskets", "--ignore column1"),
        (_rows(lambda key, b: str(b)), "--layout baskets", None),
        ("o,item\n" + _rows(lambda key, b: f'{key},"{b}"'), "--layout baskets", "--item item"),
        ("order,item\n" + _rows(lambda key, b: f'{key},"' + "\r\n".join(b) + '"'), "--basket order --item item", "--split newline"),
        ("order,item\n" + _rows(lambda key, b: f"{key}," + " + ".join(b)), "--basket order --item item", "--split ' + '"),
        ("order\titem\n" + _rows(lambda key, b: f"{key}\t" + json.dumps([{"n": 1, "sku": i} for i in b])), "--basket order --item item", "item.sku"),
        ("order_id,order_item_id,product_id\n" + _rows(lambda key, b: "\n".join(f"e{key},{n},{i}" for n, i in enumerate(b, 1))), "", "product_id"),
        (_rows(lambda key, b: "\n".join(f"{'_ABCDEF'[key]},{i}" for i in b)), "--basket column1 --item column2", "--no-header"),
        (REPEATS + "Grand Total,\n", "--basket order --item item", "a sum"),
        (REPEATS + "3,tea\n", "--basket order --item item", "--fill-down"),
        (REPEATS, """--basket order --item item --where '"order" > 0'""", "--fill-down"),
        (LONG + "(not set),tea\n(not set),gin\n", "--basket order --item item", "without a key"),
        (LONG + "Applied filters: Year is 2024,\n", "--basket order --item item", "a footnote"),
        (_rows(lambda key, b: ",".join([*b, "0", "0"][:3])), "--layout baskets", None),
        ("order;item\n" + _rows(lambda key, b: f"{key};" + ", ".join(f"{key} x {i}" for i in b)), "--basket order --item item", "--split ,"),
        ("order,item\n" + _rows(lambda key, b: f"{key}," + " / ".join(b)), "--basket order --item item", "--split ' / '"),
        ("order;item\n" + _rows(lambda key, b: f"{key};{frozenset(b)}"), "--basket order --item item", None),
        ("order\titem\n" + _rows(lambda key, b: f"{key}\t{dict.fromkeys(b, 1)}"), "--basket order --item item", None),
        ("order\titem\n" + _rows(lambda key, b: f"{key}\t{[{'n': None, 'sku': i} for i in b]}"), "", "item.sku"),
        ("Order,Date,Product 1,Product 2,Product 3\n" + _rows(lambda key, b: f"{key},2024-03-01," + ",".join(b)), "", "--header"),
        (_onehot().replace("0", "FALSCH").replace("1", "WAHR"), "--layout onehot", None),
        ("Row Labels," + _onehot().replace("\n", "\nx,")[:-2].replace("x", "{}").format(*range(6)) + "Grand Total,4,3,2,2\n", "--layout onehot", "a sum"),
        (
            "order,paid,cancelled,item\n" + _rows(lambda key, b: f"{key},yes,," + f"\n{key},,,".join(b)) + "".join(f"{key},no,yes,tea\n{key},,,gin\n" for key in range(7, 11)),
            "--basket order --item item --where 'cancelled IS NULL'", "--fill-down",
        ),
    ],
    ids=count(),
)  # fmt: skip
def test_others_of_each_kind(file, content, options, stops):
    assert_read_right(read_as_told(file(content), options, stops))


def test_marks_of_a_missing_item_are_no_items(file):
    assert_right(sqlminer.mine(file(LONG + "1,#N/A\n2,\\N\n"), **COLUMNS))


def test_good_data_is_not_refused(file):
    names = ["7", "bowl, large", "bowl, small", "Total", "[new] tea", "1E5"]
    rows = "".join(f'{key},"{name}"\n' for key in range(1, 9) for name in names[: key % 6 + 1])
    assert one(sqlminer.mine(file("order,item\n" + rows), **COLUMNS).run, "items") == 6
    path = file(
        "".join(",".join(f'"{n}"' for n in names[: key % 6 + 1]) + "\n" for key in range(9))
    )
    assert one(sqlminer.mine(path, layout="baskets").run, "baskets, items") == (9, 6)
    path = file('order,item\n1,"bowl, large"\n2,"bowl, small"\n')
    assert one(sqlminer.mine(path, split="none", **COLUMNS).run, "items") == 2


def test_keys_are_never_filled_unasked(file):
    model = sqlminer.mine(file(LONG + ",rum\n"), **COLUMNS)
    assert_right(model)
    model = sqlminer.mine(
        SAVED / "blank-repeats.csv", basket="Order", item="Product", fill_down=False
    )
    assert "no basket key 5" in model.summary()


def test_filling_keeps_the_order_of_a_large_file(file):
    rows = "".join(f"{key},s{key % 2},a{key % 7}\n,,b{key % 7}\n" for key in range(700_000))
    model = sqlminer.mine(
        file("order,shop,item\n" + rows), fill_down=True, by="shop", engine="sql", **COLUMNS
    )
    assert model.pairs.aggregate("count(*), min(confidence), min(count)").fetchall() == [
        (28, 1, 50_000)
    ]


def test_only_what_stands_on_every_first_line_is_filled_and_never_a_value(file):
    content = "order,item,total,coupon\n1,A,10,x\n1,B,,\n2,A,20,\n2,B,,\n"
    model = sqlminer.mine(file(content), where="total > 5", value="total", **COLUMNS)
    assert rules(model, "count, antecedent_value, consequent_value")[("A",), ("B",)] == (2, 30, 0)
    assert "first line, for all its lines: 'total'" in model.summary()
    assert "no number in 2 of the rows" in model.summary()
    options = {"where": "coupon = 'x'", "min_count": 1, **COLUMNS}
    with pytest.raises(SqlminerError, match="first line of some baskets"):
        sqlminer.mine(file(content), **options)
    for said in ({"fill_down": False}, {"as_is": True}):
        assert spelt(itemsets(sqlminer.mine(file(content), **options, **said))) == {"A": 1}
    later = content.replace("1,A,10,x\n1,B,,", "1,A,,\n1,B,10,")
    assert spelt(
        itemsets(sqlminer.mine(file(later), where="total > 5", min_count=1, **COLUMNS))
    ) == {"A": 1, "B": 1}


@pytest.mark.parametrize(
    ("name", "format"),
    [("shop.arff", "ARFF"), ("spmf-sequences.txt", "SPMF"), ("spmf-utility.txt", "SPMF")],
)
def test_other_miners_files_are_refused_by_name(name, format):
    with pytest.raises(SqlminerError, match=format):
        sqlminer.mine(SAVED / name, layout="baskets")


def test_rounded_ids_are_refused(file):
    for source, basket, item in [
        (SAVED / "rounded-ids.csv", "order_id", "product"),
        (SAVED / "rounded-ids.csv", "product", "order_id"),
        (file("a;b;c\n1;4,5E+15;x\n"), "a,b", "c"),
        (pd.DataFrame({"a": [2.0**60, None], "b": "x"}), "a", "b"),
    ]:
        with pytest.raises(SqlminerError, match="have been rounded"):
            sqlminer.mine(source, basket=basket, item=item)


@pytest.mark.parametrize(("time", "stops"), [("Date,Time", None), ("Date", "needs times of day")])
def test_date_and_time_apart(mined, time, stops):
    options = f"--basket Transaction --item Item --period hour-of-day --time {time}"
    with mined(SAVED / "date-and-time.csv", options, stops) as model:
        assert {hour for (hour,) in model.rule_periods.project("period").fetchall()} == {
            *range(9, 15)
        }


def test_a_quote_after_a_backslash():
    model = sqlminer.mine(SAVED / "backslash-quote.csv", basket="order_id", item="product")
    assert itemsets(model)['12" pan', "lid"] == 2


def test_side_tables(file):
    for content in ("sku,category_id,weight\na,17,0.5\n", "sku,name,w\na,tea,0.5\n", "a,0.5\n"):
        model = sqlminer.mine([["a"]], item_weights=file(content), min_count=1)
        assert one(model.itemsets, "weighted_support") == 0.5
    with pytest.raises(SqlminerError, match="not clear which"):
        sqlminer.mine([["a"]], item_weights=file("sku,x,y\na,17,0.5\n"))
    model = sqlminer.mine(baskets("2*ab"), hierarchy=file("a,food\nb,drink\n"))
    assert itemsets(model)["column2=drink", "column2=food"] == 2
    lines = pd.DataFrame({"b": [1, 2], "i": "a", "t": pd.to_datetime(["2024-01-05", "2024-01-06"])})
    dates = file("a,,2024-01-09\n")
    model = sqlminer.mine(lines, basket="b", item="i", time="t", lifespan=True, availability=dates)
    assert one(model.items, "valid_to") == date(2024, 1, 9)


def test_workbooks_keep_long_ids_and_count_a_merged_value_once(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["order", "item", "amount"])
    for last in (1, 2, 3):
        book.active.append([1234567890123450 + last, "A", 10])
        book.active.append([None, "B", None])
        for column in "AC":
            book.active.merge_cells(f"{column}{2 * last}:{column}{2 * last + 1}")
    book.save(tmp_path / "book.xlsx")
    model = sqlminer.mine(tmp_path / "book.xlsx", value="amount", **COLUMNS)
    assert rules(model, "count, basket_value")[("A",), ("B",)] == (3, 30)


def test_wide_money_ids_and_totals(mined, file):
    rows = "".join(
        f"{town},${price}.20\n" for town, price in zip("xxyyy", range(1, 6), strict=True)
    )
    options = "--layout wide --bins 2 --max-size 1"
    expected = {"price=1.2..2.2": 2, "price=3.2..5.2": 3, "town=x": 2, "town=y": 3}
    numbered = ",town,price\n" + "".join(f"{at},{row}\n" for at, row in enumerate(rows.split()))
    for content, stops in [
        ("town,price\n" + rows, None),
        (f"town,price\n{rows}Total,$16.00\n", "a sum"),
        (numbered, "an id"),
    ]:
        with mined(file(content), options, stops) as model:
            assert spelt(itemsets(model)) == expected
    with pytest.raises(SqlminerError, match="sum of the others"):
        sqlminer.mine(file(f"town,price\n{rows},$16.00\n"), layout="wide")


def test_a_header_in_another_order_is_refused(file):
    with pytest.raises(SqlminerError, match="another order"):
        sqlminer.mine(file(LONG + "item,order\ntea,7\n"), **COLUMNS)


def test_a_side_table_with_an_id_of_its_own(file):
    weights = file("id,item,weight\n1,tea,3\n", "weights.csv")
    model = sqlminer.mine(
        file(LONG), item_weights=weights, default_weight=1, min_count=1, **COLUMNS
    )
    assert itemsets(model, "weighted_support")["tea",] == 2


def test_a_side_table_whose_items_are_in_a_later_column(file):
    lines = file("o,sku\n1,a\n1,b\n2,a\n")

    def aisles(text):
        model = sqlminer.mine(lines, basket="o", item="sku", catalog=file(text, "catalog.csv"))
        return model.items.order("item").project("aisle").fetchall()

    assert aisles("aisle,SKU\nx,a\ny,b\n") == [("x",), ("y",)]
    assert aisles("code,sku,aisle\na,b,x\nb,a,y\n") == [("x",), ("y",)]
    weights = file("price,sku\n3,a\n1,b\n", "weights.csv")
    model = sqlminer.mine(lines, basket="o", item="sku", item_weights=weights, min_count=1)
    assert model.itemsets.filter("itemset = 'a'").project("weighted_support").fetchall() == [(3,)]

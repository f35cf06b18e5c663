"""Workbooks and tables about items, as they are really saved."""

import openpyxl
import pytest
from helpers import itemsets, one
from six_baskets import COLUMNS, LINES, LONG, NAMES

import sqlminer
from sqlminer import SqlminerError

DATED = "order,item,date\n" + "".join(f"{key},{item},2024-01-1{key}\n" for key, item in LINES)


def test_the_catalog_is_another_sheet_of_the_same_workbook(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "shop.xlsx"
    for row in [("order", "item"), *LINES]:
        book.active.append(row)
    products = book.create_sheet("Products")
    for row in [("item", "name"), *((name, name.upper()) for name in NAMES)]:
        products.append(row)
    book.save(path)
    for sheet in (None, "Sheet", "1"):
        model = sqlminer.mine(path, catalog=path, label="name", sheet=sheet, **COLUMNS)
        assert one(model.items.filter("item = 'tea'"), "label") == "TEA"


def test_shelf_dates_with_the_end_first(file):
    shelf = file("item,valid_to,valid_from\ntea,,2024-01-13\n", "shelf.csv")
    options = {"time": "date", "lifespan": True, "min_count": 1, **COLUMNS}
    assert itemsets(sqlminer.mine(file(DATED), availability=shelf, **options))["tea",] == 2


def test_dates_that_a_spreadsheet_left_as_numbers(file):
    options = {"time": "date", "lifespan": True, "min_count": 1, **COLUMNS}
    serials = file(DATED.replace("2024-01-1", "4530"), "serials.csv")
    first = itemsets(sqlminer.mine(serials, **options), "valid_from")["tea",]
    assert str(first) == "2024-01-10"
    assert itemsets(sqlminer.mine(serials, as_is=True, **options), "valid_from")["tea",] == 45301


def test_a_failed_lookup_is_no_category(file):
    kinds = file("item,kind\ntea,drink\njam,#N/A\nmilk,\\N\n", "kinds.csv")
    model = sqlminer.mine(file(LONG), hierarchy=kinds, min_count=1, **COLUMNS)
    assert {item for (item,) in model.items.project("item").fetchall()} == {*NAMES, "kind=drink"}


def test_rules_get_the_same_reader(file):
    rules = "antecedent,consequent\nmilk,tea\n"
    checked = sqlminer.check(file(LONG), rules=file(rules + "(1 row)\n", "r.csv"), **COLUMNS)
    assert one(checked, "count") == 3
    with pytest.raises(SqlminerError, match=r"Line 3 of .*r\.csv is malformed"):
        sqlminer.check(file(LONG), rules=file(rules + "jam\n", "r.csv"), **COLUMNS)

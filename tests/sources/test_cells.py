"""Dates, money and missing values, as people write them."""

from datetime import date

import pytest
from helpers import itemsets, one, rules
from six_baskets import COLUMNS, LINES, SAVED

import sqlminer
from sqlminer import SqlminerError


def test_whole_numbers_that_spell_dates(con):
    source = "FROM (VALUES (1, 'A', 20240131), (2, 'A', 20240201)) t(b, i, t)"
    options = {
        "basket": "b",
        "item": "i",
        "time": "t",
        "lifespan": True,
        "min_count": 1,
        "max_size": 2,
    }
    model = sqlminer.mine(source, con=con, obsolete_before=20240201, **options)
    assert one(model.itemsets, "valid_from, valid_to") == (date(2024, 1, 31), date(2024, 2, 1))
    assert "20240131 are read as dates" in model.summary()
    with pytest.raises(Exception, match="spell dates"):
        con.execute(sqlminer.compile(source, **options))


@pytest.mark.parametrize(
    ("written", "worth"),
    [("$2.50", 7.5), ('"2,50 €"', 7.5), ("EUR 2.50", 7.5), ("($2.50)", -7.5), ("-£2.50", -7.5), ("2.50-", -7.5), ('"R$ 1.002,50"', 3007.5)],
)  # fmt: skip
def test_money_as_printed(file, written, worth):
    path = file((SAVED / "money.csv").read_text().replace("$2.50", written))
    model = sqlminer.mine(path, basket="Transaction ID", item="Item", value='"Net Sales"')
    assert rules(model, "antecedent_value, consequent_value")[("milk",), ("tea",)] == (worth, worth)


def test_values_that_are_missing_are_counted_and_currencies_not_mixed(file):
    content = "order,item,v\n1,A,$2\n1,B,\n2,A,n/a\n2,B,#DIV/0!\n"
    model = sqlminer.mine(file(content), value="v", **COLUMNS)
    assert "in 3 of the rows" in model.summary()
    assert rules(model, "basket_value")[("A",), ("B",)] == (2,)
    with pytest.raises(SqlminerError, match="one currency"):
        sqlminer.mine(file(content + "3,A,€2\n"), value="v", **COLUMNS)


def test_zero_is_no_date(file):
    path = file("order,item,day\n1,tea,0\n2,tea,20240131\n3,tea,20240201\n")
    assert one(sqlminer.mine(path, time="day", last=2, **COLUMNS).run, "baskets") == 2


def test_lakhs(file):
    path = file('order,item,net\n1,tea,"₹1,00,002.50"\n')
    assert itemsets(sqlminer.mine(path, value="net", min_count=1, **COLUMNS), "value") == {
        ("tea",): 100_002.5
    }


def test_a_missing_customer_is_no_customer_called_na(file):
    path = file("order,item,who\n" + "".join(f"{key},{item},NA\n" for key, item in LINES))
    assert rules(sqlminer.mine(path, customer="who", **COLUMNS), "customers")[
        ("milk",), ("tea",)
    ] == (3,)

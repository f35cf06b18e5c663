"""Cells that could be read in two ways."""

import json

import pytest
from helpers import cli, itemsets, one, rules
from six_baskets import COLUMNS, LINES, LONG, SIX, assert_right

import sqlminer
from sqlminer import SqlminerError


def test_brackets_are_a_list_only_around_the_whole_cell(file):
    named = sqlminer.mine(file("[new] lamp,bulb [2 pack]\n" * 2), layout="baskets")
    assert ("[new] lamp", "bulb [2 pack]") in itemsets(named)
    numbers = sqlminer.mine(file("order,item\n1,[101 102]\n2,[102 101]\n3,[7]\n"), **COLUMNS)
    assert itemsets(numbers)["101", "102"] == 2


def test_row_numbers_before_numeric_items_get_a_stop(file):
    with pytest.raises(SqlminerError, match='basket="column1"'):
        sqlminer.mine(file("".join(f"{n},{n % 3},7\n" for n in range(1, 20))), layout="baskets")


def test_ids_cut_to_fifteen_digits_are_refused_but_not_times_in_microseconds(file):
    def mined(key):
        return sqlminer.mine(
            file("order,item\n" + "".join(f"{key(n)},a\n" for n in range(20))), **COLUMNS
        )

    assert one(mined(lambda n: 1700000000000000 + 1000 * n).run, "baskets") == 20
    with pytest.raises(SqlminerError, match="rounded"):
        mined(lambda n: 4532015112830000 + 10 * n)


def test_an_order_inside_a_list_is_a_basket_and_its_total_no_lines_value(file):
    orders = [{"total": 9, "tags": items, "lines": [{"sku": i} for i in items]} for items in SIX]
    wrapped = file(json.dumps({"orders": orders}), "wrapped.json")
    for item in ("orders.lines.sku", "orders.tags"):
        assert_right(sqlminer.mine(wrapped, item=item))
    with pytest.raises(SqlminerError, match="'total' is outside 'lines'"):
        sqlminer.mine(file(json.dumps(orders), "orders.json"), item="lines.sku", value="total")


def test_amounts_that_are_unclear_or_no_numbers(file):
    def mined(amount, **options):
        text = "order,item,v\n" + "".join(f"{key},{item},{amount}\n" for key, item in LINES)
        return rules(sqlminer.mine(file(text), value="v", **COLUMNS, **options), "consequent_value")

    assert mined("US $2.50")[("milk",), ("tea",)] == (7.5,)
    assert mined("Rp 25.000", decimal=",")[("milk",), ("tea",)] == (75_000,)
    for amount, cause in (("Rp 25.000", 'decimal=","'), ("call", "--value must be a number")):
        with pytest.raises(SqlminerError, match=cause):
            mined(amount)


def test_side_tables_with_row_numbers_or_an_odd_price(file):
    def weights(text):
        options = {"item_weights": file(text, "weights.csv"), "min_count": 1, **COLUMNS}
        return itemsets(sqlminer.mine(file("order,item\n1,1\n"), **options), "weighted_support")

    assert weights(",sku,weight\n0,1,5\n1,2,7\n") == weights(",weight\n1,5\n2,7\n") == {("1",): 5}
    with pytest.raises(SqlminerError, match="not clear which"):
        weights("sku,category_id,price\n1,17,5\n2,17,call\n")


def test_check_reads_another_kind_of_file_as_mine_would(file, tmp_path):
    bare, out = file(LONG.partition("\n")[2], "bare.csv"), tmp_path / "model.duckdb"
    sqlminer.mine(bare, header=False, basket="column1", item="column2", out=out).close()
    assert len(sqlminer.check(file(LONG), rules=out, **COLUMNS).filter("count <> model_count")) == 0
    packed = file("order;item\n" + "".join(f"{n};{', '.join(b)}\n" for n, b in enumerate(SIX)))
    assert (
        "--split ," in cli("check", packed, "--rules", out, "--basket=order", "--item=item").stderr
    )


def test_vectors_as_r_writes_them(file):
    def cell(basket):
        return f"c({json.dumps(basket)[1:-1]})" if basket[1:] else basket[0]

    path = file("order\titem\n" + "".join(f"{n}\t{cell(b)}\n" for n, b in enumerate(SIX)))
    assert_right(sqlminer.mine(path, **COLUMNS))
    assert "--split" not in cli("mine", path).stderr


def test_a_key_and_a_colon_before_each_basket_get_a_stop(file):
    path = file("".join(f"T{n}: {', '.join(b)}\n" for n, b in enumerate(SIX)))
    with pytest.raises(SqlminerError, match="a key and a colon"):
        sqlminer.mine(path, layout="baskets")

"""Files as people save them give the result of a clean file, or a message that names the cause."""

from datetime import datetime

import openpyxl
import pyarrow as pa
import pytest
from helpers import cli, itemsets, one, spelt
from six_baskets import counts, read

import sqlminer
from sqlminer import SqlminerError

CLEAN = "order,item,price\n1,café,1.5\n1,007,2.25\n2,café,1.5\n2,€ bag,0.1\n3,007,1200.5\n"
EXPECTED = {("café",): 2, ("007",): 2, ("007", "café"): 1}
OPTIONS = {"basket": "order", "item": "item", "where": "price > 1", "min_count": 1}
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


@pytest.mark.parametrize(
    "content",
    [
        SEMICOLONS,
        SEMICOLONS.replace("1200", "1.200"),
        "sep=;\n" + SEMICOLONS,
        CLEAN.replace("1200.5", '"1,200.5"'),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n", 2),
        CLEAN.encode("cp1252"),
        "Sales, March\n\n" + CLEAN,
        "Sales,,\n,,\n" + CLEAN.replace("\n2", "\n\n,,\n  \n2"),
        CLEAN.replace("order,item,price", " Order , ITEM,Price ").replace(",café", ", café "),
        CLEAN.replace("é", "e\u0301", 1),
    ],
    ids=range(12),
)
def test_the_same_table_saved_in_other_ways(file, content):
    assert counts(read(file(content), **OPTIONS)) == EXPECTED


def test_encoding_and_decimal_settle_what_is_ambiguous(file):
    path = file("order;item;price\n1;чай;1,200\n".encode("cp1251"))
    options = OPTIONS | {"where": "price > 2", "encoding": "cp1251"}
    with pytest.raises(SqlminerError, match="decimal="):
        sqlminer.mine(path, **options)
    assert itemsets(sqlminer.mine(path, decimal=".", **options)) == {("чай",): 1}
    assert itemsets(sqlminer.mine(path, decimal=",", **options)) == {}


def test_a_word_among_numbers_is_named(file, caplog):
    with pytest.raises(SqlminerError, match="--where"):
        sqlminer.mine(file(CLEAN + "4,tea,free\n"), **OPTIONS)
    assert "'free'" in caplog.text


def test_workbooks(workbook):
    day = datetime(2024, 3, 1)
    lines = [
        ["Sales"],
        [],
        ["Order", "Item", "Price", "Day"],
        [1, 22423, 1.5, day],
        [1, "007", 2, day],
    ]
    path = workbook(Notes=[["nothing", "here"]], Lines=lines)
    model = sqlminer.mine(path, time="day", lifespan=True, **OPTIONS)
    assert itemsets(model, "valid_to")["007", "22423"] == day.date()
    with pytest.raises(SqlminerError, match=r"'Notes', 'Lines'.*--sheet"):
        sqlminer.mine(path, layout="baskets")
    assert len(itemsets(sqlminer.mine(path, layout="baskets", sheet="notes", min_count=1))) == 3
    weights = workbook(W=[["item", "weight"], ["A", 0.5]])
    assert (
        one(sqlminer.mine([["A"]], item_weights=weights, min_count=1).itemsets, "weighted_support")
        == 0.5
    )


def test_case_is_kept_reported_and_folded():
    data = [["Tea", "milk"], ["tea", "milk"]]
    assert "such as 'Tea' and 'tea'" in sqlminer.mine(data).summary()
    model = sqlminer.mine(data, fold_case=True, require="TEA", item_weights={"TEA": 1, "Milk": 1})
    assert itemsets(model) == {("tea",): 2, ("milk", "tea"): 2}
    assert "case" not in model.summary()


@pytest.mark.parametrize(
    "content", ["id,A,B\n7,1,1\n8,1,0\n9,0,0\n", "id;A;B\n7;TRUE;yes\n8;2,5;\n9;false;0,0\n"]
)
def test_onehot(file, content):
    model = sqlminer.mine(file(content), layout="onehot", basket="id", min_count=1)
    assert spelt(itemsets(model)) == {"A": 2, "B": 1, "AB": 1}
    assert one(model.run, "baskets") == 3
    with pytest.raises(SqlminerError, match='basket="id"'):
        sqlminer.mine(file(content), layout="onehot")


def test_wide_cuts_numbers_into_quantiles(file):
    table = pa.table(
        {"age": [*range(20, 28), None], "kids": [0.0] * 8 + [2.0], "town": ["x"] * 8 + [None]}
    )
    text = "age;kids;town\n" + "".join(f"{age};0,0;x\n" for age in range(20, 28)) + "NA;2;\n"
    for source in (table, file(text)):
        model = sqlminer.mine(source, layout="wide", bins=2, min_count=1, max_size=1)
        expected = {"age=20..23": 4, "age=24..27": 4, "kids=0": 8, "kids=2": 1, "town=x": 8}
        assert spelt(itemsets(model)) == expected


def test_wide_names_the_cell_that_keeps_numbers_from_being_cut(file, caplog):
    sqlminer.mine(file("age,town\n20,x\n21,x\n22,y\nold,y\n"), layout="wide", min_count=1)
    warnings = [record.message for record in caplog.records if record.levelname == "WARNING"]
    assert warnings == ["Column 'age' is read as text, because it has 'old'."]


@pytest.mark.parametrize(
    ("content", "message", "remedy"),
    [
        ("Item1,Item2\nA,B\nA,\n", "header=True", {"header": True}),
        ("0,1,2\nA,B,\nA,,\n", "header=True", {"header": True}),
        (
            "id,first,second\n" + "1,A,B\n" * 9 + "2,A\n",
            "header=True",
            {"header": True, "basket": "id"},
        ),
        ("T1,A,B\nT2,A\nT3\n", 'basket="column1"', {"basket": "column1"}),
    ],
)
def test_a_header_or_ids_among_baskets_get_a_message(file, content, message, remedy):
    with pytest.raises(SqlminerError, match=message):
        sqlminer.mine(file(content), layout="baskets")
    assert spelt(counts(read(file(content), layout="baskets", **remedy))) == {
        "A": 2,
        "B": 1,
        "AB": 1,
    }


def test_a_title_among_baskets_gets_a_message(file):
    path = file("March sales\n\nA,B\nA\n")
    with pytest.raises(SqlminerError, match="title"):
        sqlminer.mine(path, layout="baskets")
    assert "3 baskets" in cli("mine", path, "--layout", "baskets", "--no-header").stderr


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("Invoice No,SKU\n1,A\n", "--basket 'Invoice No' --item SKU"),
        ("A,B,C\n0,1,1\n1,0,0\n", "--layout onehot"),
        ("milk,tea\ntea\nmilk,tea,jam\n", "--layout baskets"),
    ],
)
def test_the_command_that_would_fit_is_suggested(file, content, advice):
    assert advice in cli("mine", file(content), "--basket", "b", "--item", "i").stderr


def test_a_cell_merged_down_its_lines_belongs_to_each(workbook):
    book = openpyxl.load_workbook(
        path := workbook(Lines=[[None, "b", "i"], [None, 1, "A"], [None, None, "B"]])
    )
    book["Lines"].merge_cells("B2:B3")
    book.save(path)
    assert ("A", "B") in itemsets(sqlminer.mine(path, basket="b", item="i", min_count=1))


def test_a_row_of_totals_is_not_a_basket(file):
    path = file(CLEAN + "Total,,1205.85\n")
    with pytest.raises(SqlminerError, match="'Total' looks like a sum"):
        sqlminer.mine(path, **OPTIONS)
    assert (
        itemsets(sqlminer.mine(path, **OPTIONS | {"where": "price > 1 AND \"order\" <> 'Total'"}))
        == EXPECTED
    )


def test_onehot_at_the_most_columns(file):
    header = ",".join(f"i{at}" for at in range(20_000))
    rows = (
        "".join("1," if at % 9_999 == row % 2 else "0," for at in range(20_000))[:-1]
        for row in range(4)
    )
    model = sqlminer.mine(file("\n".join([header, *rows])), layout="onehot", min_count=2)
    assert itemsets(model)["i0", "i19998", "i9999"] == 2

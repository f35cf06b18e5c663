"""Rows inside something else: compression, a database client's output, a JSON document."""

import gzip
import json

import pytest
from helpers import cli
from six_baskets import COLUMNS, LINES, LONG, SAVED, SIX, assert_read_right, read

from sqlminer import SqlminerError

RECORDS = [{"order": key, "item": item} for key, item in LINES]


def test_a_cell_that_only_starts_with_a_quote(file):
    assert_read_right(read(SAVED / "quote-at-start.csv", basket="order_id", item="product"))
    path = file('order,item\n1,"A" grade\n1,"b, ""c"""\n2,5" nail\n2,"two\n""B"" lines"\n2,"C" 3\n')
    assert sorted(map(sorted, read(path, **COLUMNS))) == [
        ['"A" grade', 'b, "c"'],
        ['"C" 3', '5" nail', 'two\n"B" lines'],
    ]
    with pytest.raises(SqlminerError, match=r"Line 13 .* malformed"):
        read(file(LONG + '7,"tea\n8,"milk\n'), **COLUMNS)


def test_gzip_without_its_suffix(file, tmp_path):
    packed = gzip.compress(LONG.encode())
    assert "6 baskets" in cli("mine", "-", "--basket=order", "--item=item", input=packed).stderr
    for link, target, content in [
        ("latest", "a.csv.gz", packed),
        ("b.csv.gz", "blob", packed),
        ("newest", "c.json", json.dumps(RECORDS)),
        ("d.json.gz", "object", gzip.compress(json.dumps(RECORDS).encode())),
    ]:
        (tmp_path / link).symlink_to(file(content, target))
        assert_read_right(read(tmp_path / link, **COLUMNS))


@pytest.mark.parametrize(
    "text",
    [
        LONG + "(11 rows)\n",
        LONG.replace(",", " | ").replace("item\n", "item\n------+-----\n") + "(11 rows)\n\n",
        LONG.replace("item\n", "item\n-----,----\n") + "\n(11 rows affected)\n",
        LONG + "(11 rows)\n,\n",
    ],
)
def test_the_footer_of_a_database_client(file, text):
    assert_read_right(read(file(text), **COLUMNS))


def test_a_footer_is_no_basket(file):
    text = "".join(",".join(basket) + "\n" for basket in SIX) + "(6 rows)\n"
    assert_read_right(read(file(text), layout="baskets"))


@pytest.mark.parametrize(
    "document",
    [{"orders": RECORDS}, {"page": 1, "data": {"orders": RECORDS}}],
)
def test_records_inside_a_document(file, document):
    assert_read_right(read(file(json.dumps(document), "orders.json"), **COLUMNS))


def test_a_document_larger_than_duckdb_expects(file):
    records = [record | {"note": "x" * 3_700_000} for record in RECORDS]
    assert_read_right(read(file(json.dumps({"orders": records}), "orders.json"), **COLUMNS))

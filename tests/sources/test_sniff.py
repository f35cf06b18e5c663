"""What is decided from a sample, with no database and no file."""

from pathlib import Path

import pytest
from six_baskets import COLUMNS, LONG

from sqlminer import SqlminerError
from sqlminer.options import Options
from sqlminer.sources.advice import Unclear
from sqlminer.sources.header import Header
from sqlminer.sources.sample import Reading, Sample
from sqlminer.sources.sniff import sniff
from sqlminer.sources.text import TextFile


def sniffed(text, **options):
    return sniff(
        Sample(texts=[TextFile("data.csv", Path("nowhere"), text)]), Options.parse(options)
    )


def test_the_separator_header_and_spelling_of_columns():
    header = Header(separator=";", skip=3, names=("Order", "ITEM"))
    assert sniffed("Sales\n\nOrder;ITEM\n1;tea\n", **COLUMNS) == Reading(
        layout="long", headers=(header,), keys=("Order",), cells=("ITEM",)
    )


def test_a_count_and_padding_are_no_items():
    [counted] = sniffed("2,tea,milk\n1,tea\n3,gin,jam,tea\n", layout="baskets").ragged
    assert (counted.taken, counted.padding) == (("column1",), None)
    [padded] = sniffed("tea,milk,NA\ntea,NA,NA\ngin,jam,tea\n", layout="baskets").ragged
    assert (padded.taken, padded.padding) == ((), "NA")


@pytest.mark.parametrize(
    ("text", "options", "advice"),
    [
        (LONG, {}, {"basket": ("order",), "item": "item"}),
        ("A,B,C\n0,1,1\n1,0,0\n", {}, {"layout": "onehot"}),
        ("Item1,Item2\nA,B\nA,\n", {"layout": "baskets"}, {"header": True}),
        ("T1,A,B\nT2,A\nT3\n", {"layout": "baskets"}, {"basket": ["column1"]}),
    ],
)
def test_a_stop_carries_its_advice(text, options, advice):
    with pytest.raises(Unclear) as stop:
        sniffed(text, **options)
    assert stop.value.changes.items() >= advice.items()


def test_without_rows_the_options_fix_the_reading_and_nothing_is_guessed():
    sample = Sample(columns=dict.fromkeys(["Order", "Item", "Day", "Hour"], "VARCHAR"))
    reading = sniff(sample, Options.parse(COLUMNS | {"time": "day,hour"}))
    assert (reading.keys, reading.cells) == (("Order",), ("Item",))
    assert {role.column: names for role, names in reading.roles.items()} == {
        "moment": ("Day", "Hour")
    }
    with pytest.raises(SqlminerError, match="Name the columns") as stop:
        sniff(sample, Options())
    assert not stop.value.changes

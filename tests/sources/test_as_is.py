"""Checks that rest on a guess: each stop's command is right, and --as-is lifts each stop."""

import re
import shlex
from collections import Counter
from itertools import count
from random import Random

import pandas as pd
import pytest
from helpers import cli, one
from six_baskets import COLUMNS, LINES, LONG, NAMES, SAVED, SIX, read

import sqlminer
from sqlminer import SqlminerError
from sqlminer.cli.mine import mine
from sqlminer.options import SPECS
from sqlminer.specs import written_for

CODES = dict(zip(NAMES, ("11", "12", "13", "14"), strict=True))
CODED = [[CODES[item] for item in basket] for basket in SIX]
NAMED = "--basket order --item item"


def run(words):
    given = mine.make_context("mine", list(words)).params
    return read(given["source"], **{n: v for n, v in given.items() if n in SPECS and v != ()})


def stop_of(words, cause):
    """The message of a stop that --as-is lifts."""
    with written_for("shell"), pytest.raises(SqlminerError, match=re.escape(cause)) as stop:
        run(words)
    assert run([*words, "--as-is"])
    return str(stop.value)


def read_as_told(path, options, stops):
    words = [str(path), *shlex.split(options)]
    if stops:
        command = re.search(r"sqlminer mine (.*)", stop_of(words, stops))[1]
        words = shlex.split(command)
    return run(words)


def tally(baskets):
    return Counter(map(frozenset, baskets))


def rows(row, baskets=SIX):
    return "".join(row(key, basket) + "\n" for key, basket in enumerate(baskets, 1))


def frame(baskets):
    return pd.DataFrame([[*basket, None, None][:3] for basket in baskets])


def long(last, baskets=SIX):
    return "order,item\n" + rows(
        lambda key, basket: "\n".join(f"{key},{item}" for item in [*basket, *last(key)]), baskets
    )


@pytest.mark.parametrize(
    ("name", "options", "stops", "baskets"),
    [
        ("null-item.csv", "--basket order_id --item item_id", "a missing one", CODED),
        ("frame-index.csv", "--layout baskets", "a header", SIX),
        ("count-last.csv", "--layout baskets --no-header", None, SIX),
        ("pivot-quantities.csv", "--layout onehot", "'receipt'", SIX),
        ("day-month-onehot.csv", "--layout onehot", "'Day', 'Month'", SIX),
        ("orange.basket", "--layout baskets", None, SIX),
        ("q-header.csv", "--basket respondent --item Q1", None, [[f"Q{int(c) - 9}" for c in b] for b in CODED]),
    ],
)  # fmt: skip
def test_files_that_are_easy_to_misread(name, options, stops, baskets):
    assert tally(read_as_told(SAVED / name, options, stops)) == tally(baskets)


@pytest.mark.parametrize(
    ("content", "options", "stops", "baskets"),
    [
        (long(lambda key: ["nan", "-", "None"][: key - 3], CODED), NAMED, "a missing one", CODED),
        (long(lambda key: [], CODED * 60) + "1,NA\n", NAMED, "a missing one", CODED * 60),
        (long(lambda key: ["Total"]), NAMED, "a sum", SIX),
        (long(lambda key: ["Sub-total", "Order total (net)"]), NAMED, "a sum", SIX),
        (long(lambda key: [f"Summe Beleg {key}"], SIX * 30), NAMED, "a sum", SIX * 30),
        (frame(CODED).to_csv(), "--layout baskets", "a header", CODED),
        (frame(CODED).to_csv(index=False), "--layout baskets", "a header", CODED),
        (frame(SIX).to_csv(index_label="Bon", sep=";"), "--layout baskets", "a header", SIX),
        (frame(SIX).to_csv(header=False), "--layout baskets --no-header", "no items", SIX),
        (rows(lambda key, b: f"{len(b)}," + ",".join(b)), "--layout baskets --no-header", None, SIX),
        (rows(lambda key, b: ",".join([*b, "null", "null"][:3])), "--layout baskets --no-header", None, SIX),
        (rows(lambda key, b: ",".join(f"{key} x {i}" for i in b)), "--layout baskets", None, SIX),
        ("order;item\n" + rows(lambda key, b: f"{key};" + ",".join(b) + "=1.5" * (key % 2)), NAMED + " --split ,", None, SIX),
        (
            "order,state,item\n" + rows(lambda key, b: "\n".join(f"{key},,{i}" for i in b)) + "7,void,tea\n7,,gin\n",
            NAMED + " --where 'state IS NULL'", "--fill-down", SIX,
        ),
    ],
    ids=count(),
)  # fmt: skip
def test_others_of_each_kind(file, content, options, stops, baskets):
    assert tally(read_as_told(file(content), options, stops)) == tally(baskets)


@pytest.mark.parametrize("seed", range(3))
def test_figures_beside_quantities(file, seed):
    random = Random(seed)
    baskets = [random.sample(NAMES, random.randint(1, 2)) for _ in range(60)]
    table = pd.DataFrame([{i: random.choice([1, 1, 1, 2, 5]) for i in b} for b in baskets])
    assert tally(read(file(table.to_csv(index=False)), layout="onehot")) == tally(baskets)
    table["Filiale"] = [random.randint(1, 3) for _ in baskets]
    table["Stunde"] = [at % 24 for at in range(60)]
    table["Jahr"] = 2024
    found = read_as_told(file(table.to_csv(index=False)), "--layout onehot", "'Filiale'")
    assert tally(found) == tally(baskets)


@pytest.mark.parametrize(
    ("content", "options", "items"),
    [
        (LONG + "1,NA\n2,null\n", COLUMNS, 6),
        (long(lambda key: [], CODED * 60) + "1,NA\n2,tea\n", COLUMNS, 6),
        (LONG + "1,Colgate Total\n3,Colgate Total\n", COLUMNS, 5),
        (rows(lambda key, b: f"age={key % 2},rooms={key % 3}"), {"layout": "baskets"}, 5),
        ("order,item\n" + rows(lambda key, b: f"{key},size:{key % 2}|colour:red"), COLUMNS | {"split": "|"}, 3),
        (rows(lambda key, b: ",".join([*b, f"eggs x{key % 2 * 6 + 6}"])), {"layout": "baskets"}, 6),
        ("bag,tea,gin\n1,1,0\n2,0,2\n1,2,0\n3,0,1\n1,1,1\n", {"layout": "onehot"}, 3),
    ],
    ids=count(),
)  # fmt: skip
def test_files_that_only_look_alike_are_read(file, content, options, items):
    assert len(set().union(*read(file(content), **options))) == items


@pytest.mark.parametrize("split", ["", "--split ';'", "--split '|'"])
def test_packed_records_are_refused_by_name(split):
    options = shlex.split(f"--basket order_id --item order_items {split}")
    stop_of([str(SAVED / "woo-packed.csv"), *options], "WooCommerce")


@pytest.mark.parametrize("mark", "=:")
def test_a_quantity_on_every_item_is_refused_by_name(file, mark):
    content = rows(lambda key, b: ",".join(f"{item}{mark}{key % 2 + 1}" for item in b))
    stop_of([str(file(content)), "--layout", "baskets"], "end in a quantity")


@pytest.mark.parametrize(
    ("name", "options", "stops", "baskets"),
    [
        ("supplier-total.csv", "--basket account --item product", "a sum", 4),
        ("ids-16-step.csv", "--basket order_id --item product", "rounded", 12),
        ("wide-na-first.csv", "--layout wide", "units", 9),
    ],
)
def test_good_files_are_read_as_they_are(name, options, stops, baskets):
    words = [str(SAVED / name), *options.split()]
    stop_of(words, stops)
    assert len(run([*words, "--as-is"])) == baskets


def test_small_quantities_are_no_id():
    model = sqlminer.mine(SAVED / "onehot-small-qty.csv", layout="onehot")
    assert one(model.run, "baskets, items") == (7, 4)


def test_as_is_leaves_out_no_cell_and_hides_no_bad_one(file):
    assert {"tea", "milk", "2"} in read(SAVED / "count-last.csv", layout="baskets", as_is=True)
    assert {"tea=2", "milk"} in read(SAVED / "orange.basket", layout="baskets", as_is=True)
    with pytest.raises(SqlminerError, match="neither yes nor no"):
        read(file("shop,tea\nnorth,1\nsouth,0\n"), layout="onehot", as_is=True)


def test_refresh_keeps_as_is(file, tmp_path):
    path, out = file(LONG + "Total,tea\n"), tmp_path / "model.duckdb"
    sqlminer.mine(path, as_is=True, out=out, **COLUMNS).close()
    path.write_text(LONG + "Total,tea\n8,gin\n")
    assert cli("refresh", "--db", out).exit_code == 0
    with sqlminer.load(out) as model:
        assert one(model.run, "baskets") == 8


@pytest.mark.parametrize(("between", "split"), [(", ", ","), ("|", "'|'"), (" ", "space")])
def test_packed_cells_in_baskets_to_recommend_for(file, between, split):
    model = sqlminer.mine(pd.DataFrame(LINES, columns=list(COLUMNS.values())), **COLUMNS)
    carts = file(f'order,item\n1,"tea{between}jam"\n2,gin\n')
    with pytest.raises(SqlminerError, match="knows its parts") as stop:
        model.recommend(carts, **COLUMNS)
    assert f"--split {split}" in str(stop.value) or f"split={between.strip() or split!r}" in str(
        stop.value
    ).replace('"', "'")
    apart = file("order,item\n1,tea\n1,jam\n2,gin\n", "apart.csv")
    found = model.recommend(carts, split=split.strip("'"), **COLUMNS).fetchall()
    assert found == model.recommend(apart, **COLUMNS).fetchall()
    assert model.recommend(carts, as_is=True, **COLUMNS).fetchall() != found


def test_check_reads_as_the_model_did(file):
    path = file(LONG + "Total,tea\nTotal,milk\n")
    checked = sqlminer.check(path, rules=sqlminer.mine(path, as_is=True, **COLUMNS))
    assert checked.aggregate("max(count)").fetchall() == [(4,)]


def test_a_word_among_numbers_may_be_meant(file):
    path = file("n,kind\n" + "".join(f"{n},a\n" for n in [*range(30), "many"]))
    stop_of([str(path), "--layout", "wide"], "but also 'many'")

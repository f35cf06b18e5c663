"""Sequences, against brute force."""

import random
from collections import Counter
from itertools import permutations
from math import factorial, log

import oracle
import pyarrow as pa
import pytest
from helpers import ROOT, cli, one
from hypothesis import given
from hypothesis import strategies as st

import sqlminer
from sqlminer import SqlminerError
from sqlminer.db.duck import DuckDB

KEYS = {"basket": "b", "item": "i", "time": "t", "sequences": True}
FIGURES = "count, reverse_count, support, confidence, in_order, is_directed, rank"


def table(visits):
    """A visit is a list of (time, item). Its group is the parity of its place."""
    rows = [(b, i, t, b % 2) for b, visit in enumerate(visits) for t, i in visit]
    random.Random(0).shuffle(rows)
    types = pa.schema({"b": pa.int64(), "i": pa.string(), "t": pa.int64(), "g": pa.int64()})
    return pa.table(list(zip(*rows, strict=True)), schema=types)


def spelt(*visits):
    return [list(enumerate(visit)) for visit in visits]


def holds(visit, sequence, after=-(10**9)):
    return not sequence or any(
        item == sequence[0]
        and time is not None
        and time > after
        and holds(visit, sequence[1:], time)
        for time, item in visit
    )


def expected(visits, least, max_size=None, wanted=lambda items: True, significance=0.05):
    baskets = [[item for _, item in visit] for visit in visits]
    frequent = oracle.frequent(baskets, min_count=least, max_size=max_size)
    frequent = {items: n for items, n in frequent.items() if len(items) > 1 and wanted(items)}
    orders, rows = sum(factorial(len(items)) for items in frequent), {}

    def count(sequence):
        if len(sequence) == 1:
            return oracle.count(baskets, sequence)
        return sum(holds(visit, sequence) for visit in visits)

    for items, together in frequent.items():
        for sequence in permutations(items):
            if (n := count(sequence)) >= least:
                back = count(sequence[::-1])
                evidence = sum(o * log(2 * o / (n + back)) for o in (n, back) if o)
                directed = n > back and evidence >= log(orders / significance)
                shares = n / len(visits), n / count(sequence[:-1]), n / together
                rows[sequence] = (n, back, *shares, directed)
    ranked = sorted(rows, key=lambda sequence: (rows[sequence][1] - rows[sequence][0], sequence))
    return {sequence: (*rows[sequence], rank) for rank, sequence in enumerate(ranked, 1)}


def found(rows):
    rows = rows.project(f"items, {FIGURES}").fetchall()
    assert len({tuple(items) for items, *_ in rows}) == len(rows)
    return {tuple(items): tuple(figures) for items, *figures in rows}


def random_visits(rng, number=30):
    """With ties, repeats, lines without a time, and a habit."""
    visits = [
        [(rng.choice([None, *range(-2, 7)]), rng.choice("ABCDE")) for _ in range(rng.randint(1, 8))]
        for _ in range(number)
    ]
    return [visit + [(7, "A"), (8, "F")] * (rng.random() < 0.6) for visit in visits]


def test_the_worked_example(engine):
    visits = [*spelt("HPC", "HCPC", "CHC"), [(0, "P"), (0, "H"), (1, "C")]]
    model = sqlminer.mine(table(visits), **KEYS, min_count=2, engine=engine)
    columns = "sequence, count, confidence, in_order, reverse_count, is_directed"
    assert model.query("sequences", columns=columns).fetchall() == [
        ("H → C", 4, 1, 1, 1, False),
        ("H → P", 2, 1 / 2, 2 / 3, 0, False),
        ("H → P → C", 2, 1, 2 / 3, 0, False),
        ("P → C", 3, 1, 1, 1, False),
    ]
    assert "No order stands out, among 4 sequences." in model.summary()
    assert model.shortlist()[1].startswith("No order stands out")


@given(seed=st.integers(0, 10**6))
def test_sequences_equal_brute_force(engine, seed):
    visits = random_visits(rng := random.Random(seed))
    least, most = rng.randint(1, 4), rng.choice([None, 2, 3])
    constraint, wanted = rng.choice([
        ({}, lambda items: True),
        ({}, lambda items: True),
        ({"require": "B"}, lambda items: "B" in items),
        ({"require": ["A", "C"]}, lambda items: {"A", "C"} <= set(items)),
        ({"consequent": ["B", "F"]}, lambda items: {"B", "F"} & set(items)),
        ({"exclude": "C"}, lambda items: "C" not in items),
    ])  # fmt: skip
    options = {"min_count": least, "max_size": most, "significance": 0.9, **constraint}
    model = sqlminer.mine(table(visits), **KEYS, **options, engine=engine)
    assert found(model.sequences) == expected(visits, least, most, wanted, 0.9)


def test_each_group_in_slices(engine, monkeypatch):
    monkeypatch.setattr(DuckDB, "slices", lambda self, rows: 3)
    visits = random_visits(random.Random(1), 201)
    model = sqlminer.mine(table(visits), **KEYS, min_support=0.05, by="g", engine=engine)
    for group, least in ((0, 6), (1, 5)):
        assert found(model.sequences.filter(f"g = {group}")) == expected(visits[group::2], least)


def test_an_open_run_takes_the_threshold_of_its_top(engine):
    visits = random_visits(random.Random(2))
    model = sqlminer.mine(table(visits), **KEYS, engine=engine)
    assert found(model.sequences) == expected(visits, 2)


def test_a_script_and_a_select(con):
    con.from_arrow(table(visits := random_visits(random.Random(3)))).create("lines")
    options = KEYS | {"min_count": 3, "max_size": 3, "require": "A"}
    answer = expected(visits, 3, 3, lambda items: "A" in items)
    assert found(con.sql(sqlminer.compile("lines", **options, view="sequences"))) == answer != {}
    con.execute(sqlminer.compile("lines", **options))
    assert found(sqlminer.load(con).sequences) == answer


@pytest.mark.parametrize("seed", range(3))
def test_random_order_is_not_directed_and_a_planted_one_is(seed):
    rng = random.Random(seed)
    visits = spelt(
        *(rng.choices("ABCDEFGH", range(1, 9), k=rng.randint(2, 7)) for _ in range(3000))
    )
    noise = sqlminer.mine(table(visits), **KEYS, min_count=10).sequences
    assert len(noise) > 500 and not len(noise.filter("is_directed"))
    for visit in visits[:150]:
        visit += [(10, "X"), (11, "Y")] if rng.random() < 0.8 else [(10, "Y"), (11, "X")]
    model = sqlminer.mine(table(visits), **KEYS, min_count=10, max_size=2)
    assert ("X → Y",) in model.shortlist()[0].project("sequence").fetchall()


def test_a_hub_and_a_very_long_visit(engine):
    visits = spelt(*(["hub", f"p{n // 2}"] for n in range(200)), ["hub", "p1", "p2"] * 33_334)
    model = sqlminer.mine(table(visits), **KEYS, min_count=2, engine=engine)
    counts = Counter(model.sequences.project("count, reverse_count").fetchall())
    assert counts == {(2, 0): 98, (3, 1): 2}


def test_one_time_a_basket_is_no_order():
    shop = ("--basket", "order_id", "--item", "sku", "--time", "ordered_at", "--sequences")
    result = cli("mine", ROOT / "fixtures/orders.csv", *shop)
    assert result.stderr.startswith("Each basket has just one time, so there is no order.")
    assert "the customer as --basket" in " ".join(result.stderr.split())
    visits = [[(0, "A"), (0, "B")]] * 30 + spelt("AB")
    assert "Nearly every basket has" in sqlminer.mine(table(visits), **KEYS).summary()


def test_a_log_needs_no_other_option(tmp_path):
    file = tmp_path / "web.duckdb"
    cli("mine", ROOT / "fixtures/access.log", "--layout", "weblog", "--sequences", "--out", file)
    assert cli("show", "--db", file).stdout.split()[:2] == ["rank", "sequence"]


def test_sequences_share_the_budget(engine):
    lines = table(spelt("ABCDE" * 5, "ABCDE" * 5))  # 31 itemsets, in 320 orders
    assert len(sqlminer.mine(lines, **KEYS, max_itemsets=351, engine=engine).sequences) == 320
    with pytest.raises(SqlminerError, match="over 350 itemsets and sequences"):
        sqlminer.mine(lines, **KEYS, max_itemsets=350, engine=engine)


@pytest.mark.parametrize(
    "options",
    [
        {"lifespan": True},
        {"keep": "closed"},
        {"basket_weight": "g"},
        {"relative_support": 0.5},
        {"hierarchy": [("A", "x")]},
        {"value": "g", "rank_by": "value"},
        {"time": None},
        {"max_size": 1},
    ],
)
def test_what_has_no_definition_is_refused(options):
    with pytest.raises(SqlminerError, match="--sequences"):
        sqlminer.mine(table(spelt("AB")), **KEYS | options)


def test_the_order_holds_when_the_clocks_go_back(con, file):
    first, second = "2024-10-27 00:50:00+00", "2024-10-27 01:10:00+00"
    con.execute(f"""CREATE TABLE lines AS
        FROM (VALUES (1, 'A', TIMESTAMPTZ '{first}'), (1, 'B', TIMESTAMPTZ '{second}')) t(b, i, t)""")
    options = {"min_count": 1, "max_size": 2, "time_zone": "Europe/London"}
    log = "".join(
        f'10.0.0.1 - - [27/Oct/2024:{time}:00 +0000] "GET /{page} HTTP/1.1" 200 5\n'
        for time, page in (("00:50", "A"), ("01:10", "B"))
    )
    models = [
        sqlminer.mine("lines", con=con, **KEYS, **options).sequences,
        con.sql(sqlminer.compile("lines", **KEYS, **options, view="sequences")),
        sqlminer.mine(file(f"b,i,t\n1,A,{first}\n1,B,{second}\n"), **KEYS, **options).sequences,
        sqlminer.mine(file(log, "a.log"), layout="weblog", sequences=True, **options).sequences,
    ]
    assert [one(rows, "replace(sequence, '/', '')") for rows in models] == ["A → B"] * 4

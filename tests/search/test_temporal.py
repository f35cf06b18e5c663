from datetime import date, datetime, timedelta
from fractions import Fraction

import duckdb
import oracle
import pyarrow as pa
import pytest
from helpers import baskets, itemsets, one, rules, spelt
from hypothesis import example, given
from hypothesis import strategies as st
from planted import Planted, planted, supports

import sqlminer
from sqlminer import SqlminerError

PAPER = "ACFHI ABCG BCDGI ACI CDEHI ADFG"


def mine(timed, **options):
    times, items = zip(*timed, strict=True)
    frame = pa.table({"t": times, "i": pa.array(items, pa.list_(pa.string()))})
    return sqlminer.mine(frame, item="i", time="t", **({"lifespan": True} | options))


def in_turn(text):
    return list(enumerate(baskets(text), 1))


def window(model):
    return itemsets(model, "(count, baskets, valid_from, valid_to)")


def test_the_papers_example(engine):
    options = {"min_support": 0.45, "min_duration": 3, "engine": engine}
    model = mine(in_turn(PAPER), min_confidence=0.7, max_consequent=2, **options)
    assert spelt(window(model)) == {
        **{"A": (4, 6, 1, 6), "C": (5, 5, 1, 5), "D": (3, 4, 3, 6), "G": (3, 5, 2, 6)},
        **{"I": (4, 5, 1, 5), "AC": (3, 5, 1, 5), "CD": (2, 3, 3, 5), "CI": (4, 5, 1, 5)},
        **{"CG": (2, 4, 2, 5), "DG": (2, 4, 3, 6), "DI": (2, 3, 3, 5), "CDI": (2, 3, 3, 5)},
    }
    found = {
        "".join(a) + ">" + "".join(c): v for (a, c), (v,) in rules(model, "confidence").items()
    }
    certain = "A>C D>C G>C I>C G>D D>I D>CI CD>I DI>C"
    assert found == dict.fromkeys(certain.split(), 1) | {"C>I": 0.8}
    current = mine(in_turn(PAPER), obsolete_before=6, **options)
    assert set(spelt(itemsets(current))) == {"A", "D", "G", "DG"}


@pytest.mark.parametrize(
    ("data", "duration", "found", "infrequent"),
    [
        (PAPER, 2, {"BG", "BCG"}, "G"),
        ("AB C A", 1, {"AB"}, "A"),
        ("A C C AB AB C C B", 2, {"AB"}, "B"),
    ],
)
def test_itemsets_with_infrequent_subsets_are_found(engine, data, duration, found, infrequent):
    model = mine(in_turn(data), min_support=0.7, min_duration=duration, engine=engine)
    assert found <= set(spelt(itemsets(model))) - {infrequent}
    assert infrequent not in spelt(itemsets(model))


@given(
    data=planted,
    support=supports,
    count=st.integers(1, 2),
    duration=st.integers(1, 5),
    obsolete=st.none() | st.integers(1, 8),
    shelf=st.dictionaries(st.sampled_from("ABC"), st.tuples(st.integers(0, 4), st.integers(7, 14))),
    max_consequent=st.integers(1, 2),
)
# A pair that is too rare for its own window extends a sibling that asks for less than another does.
@example(
    data=Planted(353), support=0.1, count=1, duration=2, obsolete=2, shelf={}, max_consequent=1
)
def test_agrees_with_oracle(
    engine, data, support, count, duration, obsolete, shelf, max_consequent
):
    timed = list(zip(data.times, data, strict=True))
    model = data.mine(
        time="t",
        lifespan=True,
        min_support=support,
        min_count=count,
        min_duration=duration,
        obsolete_before=obsolete,
        availability=shelf or None,
        max_consequent=max_consequent,
        engine=engine,
    )
    spans = oracle.Lifespans(timed, shelf)
    counts, scores = spans.eligible(duration, obsolete)
    expected = {
        x: (n, len(spans.baskets(x)), *spans.window(x))
        for x, n in counts.items()
        if n >= count and scores[x] >= oracle.exact(support)
    }
    assert window(model) == expected
    assert rules(model) == oracle.rules(expected, spans.baskets, 0.1, 0, max_consequent)


@given(data=planted, k=st.integers(1, 12))
def test_top_ranks_by_lifespan_support(engine, data, k):
    expected = oracle.top(
        *oracle.Lifespans(zip(data.times, data, strict=True)).eligible(2), k, len(data)
    )
    assert (
        itemsets(data.mine(time="t", lifespan=True, top=k, min_duration=2, engine=engine))
        == expected
    )


def test_a_season_shorter_than_the_least_duration_is_named_as_the_cause():
    timed = [(time, ["A"]) for time in range(1, 101)] + [(50, ["X", "Y"])] * 20 + [(52, ["X", "Y"])]
    summary = mine(timed, min_support=0.5).summary()
    assert "less than --min-duration (10), and so in no itemset: 2 of the items" in summary
    assert "as long as --min-duration" in summary


def test_an_item_sold_once_does_not_score_by_default():
    timed = [(time, ["A"]) for time in range(1, 31)] + [(5, ["X"]), (7, ["Y"]), (9, ["Y"])]
    assert set(spelt(itemsets(mine(timed, min_support=0.3)))) == {"A", "Y"}
    assert set(spelt(itemsets(mine(timed, min_support=0.3, min_duration="11%")))) == {"A"}


@pytest.mark.parametrize(
    ("granularity", "first", "last", "granules"),
    [
        ("hour", datetime(1969, 12, 28, 23), datetime(1970, 1, 5, 0), 170),
        ("day", date(1969, 12, 28), date(1970, 1, 5), 9),
        ("week", date(1969, 12, 22), date(1970, 1, 5), 3),
        ("month", date(1969, 12, 1), date(1970, 1, 1), 2),
    ],
)
def test_granularities(granularity, first, last, granules):
    timed = [(datetime(1969, 12, 28, 23, 30), ["A"]), (datetime(1970, 1, 5, 0, 10), ["A"])]
    options = {"min_count": 1, "granularity": granularity}
    assert window(mine(timed, min_duration=granules, **options)) == {("A",): (2, 2, first, last)}
    assert window(mine(timed, min_duration=granules + 1, **options)) == {}


@pytest.mark.parametrize(
    ("first", "last", "options"),
    [
        ("1/12/2010 08:26", "13/12/2010 9:00", {}),
        ("12/1/2010 8:26", "12/13/2010 9:00 PM", {}),
        ("01-12-10", "13.12.2010", {}),
        ("1 Dec 2010", "December 13, 2010", {}),
        ("2010/12/01", "2010-12-13T09:00:00", {}),
        ("2010-11-30T23:00:00-02:00", "2010-12-14 00:30 +0100", {}),
        ("2010-11-30T16:00:00Z", "2010-12-13 12:00", {"time_zone": "Asia/Tokyo"}),
        ("20101201", "20101213", {"date_format": "%Y%m%d"}),
    ],
)
def test_times_as_people_write_them(first, last, options):
    model = mine([(first, ["A"]), (last, ["A"])], min_count=1, **options)
    assert one(model.itemsets, "valid_from, valid_to") == (date(2010, 12, 1), date(2010, 12, 13))


def test_an_ambiguous_date_is_never_guessed():
    timed = [("1/12/2010", ["A"]), ("2/12/2010", ["A"])]
    with pytest.raises(SqlminerError, match="--date-format"):
        mine(timed)
    assert one(mine(timed, date_format="day-first").itemsets, "valid_to") == date(2010, 12, 2)
    assert one(mine(timed, date_format="%m/%d/%Y").itemsets, "valid_to") == date(2010, 2, 12)


@pytest.mark.parametrize("zone", ["Pacific/Auckland", "America/Lima"])
def test_the_sessions_zone_does_not_matter(zone):
    con = duckdb.connect()
    con.execute(f"SET TimeZone = '{zone}'")
    source = "SELECT ['A'] AS i, unnest(['2020-01-01 00:30:00+00', '2020-01-02 23:30:00+00']::TIMESTAMPTZ[]) t"
    model = sqlminer.mine(source, con=con, item="i", time="t", lifespan=True)
    assert one(model.itemsets, "valid_from, valid_to") == (date(2020, 1, 1), date(2020, 1, 2))


def test_what_is_left_out_is_reported():
    timed = [(date(2020, 1, day), ["A", "B"]) for day in (1, 2, 3)] + [(None, ["A", "B"])]
    model = mine(timed, min_count=1, availability=[("B", "2020-01-02", None)])
    assert window(model)["A", "B"] == (2, 2, date(2020, 1, 2), date(2020, 1, 3))
    assert "basket has no time 2, sold outside its availability 1" in model.summary()
    assert "1 basket without a time: left out" in model.summary()
    model = mine(timed, lifespan=False, period="year")
    assert one(model.run, "baskets, baskets_without_time") == (4, 1)


PERIODS = {
    "day": lambda t: t.date(),
    "week": lambda t: t.date() - timedelta(t.weekday()),
    "month": lambda t: date(t.year, t.month, 1),
    "quarter": lambda t: date(t.year, (t.month - 1) // 3 * 3 + 1, 1),
    "year": lambda t: date(t.year, 1, 1),
    "hour-of-day": lambda t: t.hour,
    "weekday": lambda t: t.isoweekday(),
    "month-of-year": lambda t: t.month,
}


@given(data=planted, period=st.sampled_from(list(PERIODS)), lifespan=st.booleans())
def test_rules_by_period(engine, data, period, lifespan):
    timed = [
        (datetime(2020, 10, 1) + timedelta(hours=37 * time**2), b)
        for time, b in zip(data.times, data, strict=True)
    ]
    table = data.table(t=[time for time, _ in timed])
    model = data.mine(
        table,
        time="t",
        period=period,
        lifespan=lifespan,
        min_support=0.25,
        min_confidence=0.6,
        engine=engine,
    )
    expected = {}
    for (a, c), (rule_id,) in rules(model, "rule_id").items():
        for value in {PERIODS[period](time) for time, _ in timed}:
            inside = [basket for time, basket in timed if PERIODS[period](time) == value]
            both, in_a, in_c = (oracle.count(inside, x) for x in (a + c, a, c))
            confidence = float(Fraction(both, in_a)) if in_a else None
            expected[rule_id, value] = both, in_a, in_c, len(inside), confidence
    columns = "rule_id, period, count, antecedent_count, consequent_count, baskets, confidence"
    assert {row[:2]: row[2:] for row in model.rule_periods.project(columns).fetchall()} == expected


@pytest.mark.parametrize(
    ("times", "options", "message"),
    [
        ([1, 2], {"lifespan": False, "granularity": "day"}, "--granularity needs --lifespan"),
        ([1, 2], {"period": "week"}, "whole numbers"),
        ([1, 2], {"min_duration": 0.5}, "percentage"),
        ([1, 2], {"obsolete_before": "2020-01-01"}, "whole numbers"),
        ([1, 2], {"availability": [("A", 1, 1), ("A", 2, 2)]}, "one interval.*'A'"),
        ([1, 2], {"time_zone": "Europe/Pariss"}, "Europe/Paris"),
        ([1.5, 2], {}, "1.5"),
        (["2020-01-01", "soon"], {}, "'soon'"),
        (["13/1/2020", "1/13/2020"], {}, "one format"),
    ],
)
def test_refusals(times, options, message):
    with pytest.raises(SqlminerError, match=message):
        mine([(time, ["A"]) for time in times], **options)

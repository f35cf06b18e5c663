"""Noise gives no finding and no verdict, and an effect that is planted in it is found."""

import random
from fractions import Fraction

import numpy as np
import oracle
import pyarrow as pa
import pytest
from helpers import one
from hypothesis import given
from planted import planted

import sqlminer

LINES = {"item": "i", "customer": "c"}


def noise(kind, seed):
    rng = np.random.default_rng(seed)
    if kind == "sparse":
        return rng.integers(0, 10_000, (20_000, 5)).tolist()
    if kind == "dense":
        return [np.flatnonzero(row).tolist() for row in rng.random((3000, 25)) < 0.4]
    shares = 1 / np.arange(1, 5001)
    sizes = rng.geometric(0.2, 10_000)
    drawn = rng.choice(5000, sizes.sum(), p=shares / shares.sum())
    return [basket.tolist() for basket in np.split(drawn, sizes.cumsum()[:-1])]


def found(model):
    return {frozenset(pair) for pair in model.findings.project("item, partner").fetchall()}


@pytest.mark.parametrize("kind", ["sparse", "dense", "long-tailed"])
@pytest.mark.parametrize(("seed", "options"), [(0, {}), (1, {"min_count": 2, "max_size": 2})])
def test_noise_has_no_finding_but_the_planted_one(kind, seed, options):
    data = noise(kind, seed)
    assert found(sqlminer.mine(data, **options)) == set()
    for basket in data[: 2000 if kind == "dense" else 300 : 2]:
        basket += [-1, -2]
    assert found(sqlminer.mine(data, **options)) == {frozenset((-1, -2))}


def test_one_customers_habit_is_no_finding(engine):
    data = noise("long-tailed", 2)[:2000] + [[-1, -2]] * 52
    for habitual, expected in ((True, set()), (False, {frozenset((-1, -2))})):
        customers = [min(at, 2000) if habitual else at for at in range(len(data))]
        model = sqlminer.mine(pa.table({"i": data, "c": customers}), engine=engine, **LINES)
        assert found(model) == expected


def households(seed, planted_in=None, trips=(1, 3, 10, 60)):
    """Each has favourites of its own, and is in one of four groups at random."""
    rng, rows = random.Random(seed), []
    for customer in range(400):
        favourites, group = rng.sample(range(12), 3), rng.randrange(4)
        for _ in range(rng.choice(trips)):
            basket = [i for i in favourites if rng.random() < 0.9] + [rng.randrange(12)]
            if rng.random() < 0.5:
                basket += [-1, -2] if rng.random() < (0.9 if group == planted_in else 0.2) else [-1]
            rows.append((basket, customer, group))
    return pa.table(list(zip(*rows, strict=True)), ["i", "c", "g"])


def moved(rows):
    rows = rows.filter("verdict IN ('stronger', 'weaker')")
    return rows.project("antecedent, consequent, verdict").fetchall()


@pytest.mark.parametrize("seed", range(2))
def test_random_groups_of_customers_do_not_differ(engine, seed):
    options = {"by": "g", "min_count": 20, "max_size": 2, "engine": engine}
    assert moved(sqlminer.mine(households(seed), **LINES, **options).group_differences) == []
    assert len(moved(sqlminer.mine(households(seed), item="i", **options).group_differences)) > 30
    differences = sqlminer.mine(households(seed, 3), **LINES, **options).group_differences
    assert ("-1", "-2", "stronger") in moved(differences.filter("g = 3"))


@pytest.mark.parametrize(("columns", "trips"), [(["i", "c"], (1, 3, 10, 60)), (["i"], (20,))])
def test_rules_hold_among_other_customers(engine, columns, trips):
    model = sqlminer.mine(households(0, trips=trips), min_count=20, max_size=2, **LINES)
    others = households(1, trips=trips).select(columns)
    assert moved(sqlminer.check(others, rules=model, engine=engine)) == []
    changed = households(1, 3, trips).filter(pa.compute.field("g") == 3).select(columns)
    assert ("-1", "-2", "stronger") in moved(sqlminer.check(changed, rules=model, engine=engine))


def test_half_of_a_real_shops_customers_bear_out_the_other(retail):
    kept = "Quantity > 0 AND UnitPrice > 0"
    options = {"basket": "InvoiceNo", "item": "StockCode", "customer": "CustomerID"}
    model = sqlminer.mine(
        "lines", con=retail, where=f"{kept} AND CustomerID % 2 = 0", min_count=80, **options
    )
    checked = sqlminer.check(
        "lines", con=retail, rules=model, where=f"{kept} AND CustomerID % 2 = 1"
    )
    assert len(checked) > 800
    assert moved(checked) == []


@pytest.mark.parametrize(
    ("there", "here", "verdict"),
    [
        ([(1, 4)] * 50, [(60, 60)] + [(1, 4)] * 10, "steady"),
        ([(1, 1)] * 50 + [(0, 1)] * 150, [(1, 1)] * 70 + [(0, 1)] * 30, "stronger"),
    ],
)
def test_the_worked_design_effects(there, here, verdict):
    rows = [
        (["A", "B"][: 1 + (trip < held)], customer, group)
        for group, side in enumerate((there, here))
        for customer, (held, occasions) in enumerate(side)
        for trip in range(occasions)
    ]
    table = pa.table(list(zip(*rows, strict=True)), ["i", "c", "g"])
    # Four rows at this level are held to the same bound as ten at 0.05.
    model = sqlminer.mine(table, by="g", min_count=5, significance=0.02, **LINES)
    assert one(model.group_differences.filter("g = 1 AND antecedent = 'A'"), "verdict") == verdict


@given(data=planted)
def test_verdicts_between_groups_equal_the_oracle(engine, data):
    groups = [2 if {"A", "B"} <= {*basket} else at % 3 for at, basket in enumerate(data)]
    customers = [None if at % 5 == 0 else len(basket) for at, basket in enumerate(data)]
    model = data.mine(
        data.table(g=groups, c=customers), by="g", customer="c", min_support=0.2, significance=1, engine=engine
    )  # fmt: skip
    rows = model.group_differences.project("g, antecedent, consequent, verdict").fetchall()
    for group, a, c, verdict in rows:
        a, c = a.split(", "), c.split(", ")
        sides = [
            (
                [data[at] for at in some],
                [
                    customers[at] if customers[at] is None else (groups[at], customers[at])
                    for at in some
                ],
            )
            for own in (False, True)
            for some in [[at for at, g in enumerate(groups) if (g == group) == own]]
        ]
        x, m, y, n = (oracle.count(some, items) for some, _ in sides for items in (a + c, a))
        effect = 1
        if m and n and 0 < (p := Fraction(x + y, m + n)) < 1:
            there, here = (oracle.scatter(*side, a, c, p) for side in sides)
            effect = max(1, (there / m**2 + here / n**2) / (p * (1 - p) * Fraction(m + n, m * n)))
        assert verdict == oracle.verdict(x, m, y, n, len(rows), 1, effect)

"""Counts a model's rules, or the user's own, on any source."""

import re
from dataclasses import replace
from typing import Any

from sqlminer import sources
from sqlminer.counts import rules as counting
from sqlminer.counts.strata import Strata
from sqlminer.db.duck import DuckDB, Relation
from sqlminer.db.secrets import masked
from sqlminer.db.steps import Call, Topic
from sqlminer.db.values import Alias, Column, Table
from sqlminer.encode import encode
from sqlminer.errors import SqlminerError, counted, listing, log
from sqlminer.options import CHECK_OPTIONS, VISIT_OPTIONS, Options
from sqlminer.records import Baskets, Engine, Lines, Shape
from sqlminer.sources import text
from sqlminer.sources.frames import is_list
from sqlminer.sources.header import Header, find_header, no_header
from sqlminer.sources.names import IfPresent
from sqlminer.sources.reader import Reader
from sqlminer.sources.readers import reader_for
from sqlminer.store.stored import Stored

GIVEN_RULES = Topic("given_rules")
#: What makes a model's items and groups what they are.
_MEANING = ("by", "fold_case", "hierarchy", "significance")
_FIGURES = re.compile(
    r"verdict|model_(count|antecedent_count|support|confidence|lift|leverage)", re.I
)
_LAYOUT = (
    "basket",
    "item",
    "layout",
    "header",
    "split",
    "ignore",
    "fill_down",
    "catalog",
    "as_is",
    *VISIT_OPTIONS,
)


def settings(source: object, model: Stored | None, given: dict[str, Any]) -> Options:
    """The options given, and the model's own where they say nothing."""
    for name in given.keys() - CHECK_OPTIONS:
        raise SqlminerError(f"check has no option {name!r}. It has {listing(CHECK_OPTIONS)}.")
    given = {
        name: value
        for name, value in given.items()
        if value is not None and not (isinstance(value, tuple) and not value)
    }
    stored = model.options.given() if model else {}
    if stored.get("layout") == "wide":
        raise SqlminerError(
            "check cannot be used with a model of --layout wide: other rows would get other bins."
        )
    if stored.get("where") and "where" not in given:
        log.warning(
            f"The model was mined with --where {masked(stored['where'])!r}; this check reads every row."
        )
    same_layout = (
        not is_list(source)
        and given.get("layout") in (None, stored.get("layout"))
        and not ("item" in given and stored.get("layout"))
    )
    inherited = (*_MEANING, *(_LAYOUT if same_layout else ()))
    if given.get("item", stored.get("item")) != stored.get("item"):
        stored.pop("header", None)  # other names are of another kind of file
    if same_layout and "customer" in stored:
        given = {"customer": IfPresent(stored["customer"])} | given
    if same_layout and "time" in stored and "time" not in given and not _is_stdin(source):
        given = {"time": IfPresent(stored["time"]), "time_zone": stored.get("time_zone")} | given
    options = Options.parse({name: stored[name] for name in inherited if name in stored} | given)
    for name in filter(_FIGURES.fullmatch, model.by if model else ()):
        raise SqlminerError(
            f"--by {name!r} has the name of a column of check. Rename it in a SELECT."
        )
    if model and options.by and not model.by:
        raise SqlminerError(
            "--by needs a model that was mined with it. Check each group with --where."
        )
    return options


def _is_stdin(source: object) -> bool:
    return isinstance(source, str) and source == "-"


def _read(db: DuckDB, source: object, options: Options) -> tuple[Lines, Options]:
    """The model's time only refines `expected`, so a source need not have it."""

    def read(options: Options) -> tuple[Lines, Options]:
        shape, is_mined = Shape.of(options), not is_list(source)
        lines = sources.read(db, source, options, shape, None, is_mined=is_mined, describes=False)
        return lines, replace(options, **lines.settled)

    if not isinstance(options.time, IfPresent):
        return read(options)
    try:
        return read(replace(options, time=str(options.time)))
    except SqlminerError:
        timeless = read(replace(options, time=None, time_zone=None))
    log.warning(
        f"The source has no readable {options.time!r}, so `expected` goes by basket size alone. "
        "For the months too, give --time."
    )
    return timeless


def check(db: DuckDB, source: object, rules: object, options: Options) -> Relation:
    lines, options = _read(db, source, options)
    for note in lines.notes:
        if isinstance(note, str) and note.startswith("--catalog"):
            log.warning(note)
    shape = Shape.of(options)
    baskets = encode(db, lines, Engine(options.engine), options, shape)
    if isinstance(rules, Stored):
        assert isinstance(rules.db, DuckDB)
        by, wanted = (rules.by_columns, rules.bind(GIVEN_RULES.of_model))
        with rules.db.session():
            table = db.register(rules.db.arrow(wanted))
    else:
        by, table = (
            tuple(map(Column, lines.by)),
            db.table(_written(db, rules, baskets, lines.by, shape)),
        )
    counts = db.table(counting.count(db, baskets, table, shape))
    for first in (unknown := db.rows(GIVEN_RULES.unknown(rules=table, items=baskets.items)))[:1]:
        log.warning(
            f"The source lacks {counted(first.items, 'item')} of the rules: {listing(row.text for row in unknown)}."
        )
    if by and (lost := db.row(GIVEN_RULES.without_group(counts=counts)).rules):
        log.warning(f"The source lacks the group of {counted(lost, 'rule')}.")
    of_model = isinstance(rules, Stored)
    verdicts = None
    if isinstance(rules, Stored) and rules.shape.lifespan:
        log.warning(
            "There is no verdict: with --lifespan, the model counted each rule in its own window, and "
            "a check counts in every basket."
        )
    elif of_model:
        habits = counting.count_habits(db, baskets, table, shape) if options.customer else None
        verdicts = GIVEN_RULES.verdicts(
            rules=table, counts=counts, habits=habits, significance=options.significance
        )
    expected = counting.count_expected(Strata(db, baskets, lines.clock.month), table)
    return db.result(
        GIVEN_RULES.checked(
            rules=table,
            counts=counts,
            by=by,
            expected=expected,
            of_model=of_model,
            verdicts=verdicts,
        )
    )


def _written(
    db: DuckDB, rules: object, baskets: Baskets, by: tuple[str, ...], shape: Shape
) -> Call:
    with reader_for(db, Options(), shape) as reader:
        written = reader.retrying(lambda: _sides(reader, rules, baskets))
    db.check(
        GIVEN_RULES.odd(written=written),
        "A rule needs items on both sides, and none on both. See {examples}.",
    )
    names_of_groups = tuple(
        Alias(Column(f"by{at}", "group_key"), name) for at, name in enumerate(by, 1)
    )
    return GIVEN_RULES.as_rules(
        shape, written=written, groups=baskets.group_names or baskets.groups, by=names_of_groups
    )


def _sides(reader: Reader, rules: object, baskets: Baskets) -> Table:
    with reader.explaining():
        opened = reader.open(_arrow(rules) if is_list(rules) else rules, _header)
        named = {name.casefold().rstrip("s"): name for name in opened.columns}
        names = [
            named.get(f"{side}_item") or named.get(side) for side in ("antecedent", "consequent")
        ]
        names = names if all(names) else [named.get("item"), named.get("partner")]
        if not all(names) and len(opened.columns) != 2:
            raise SqlminerError(
                f"Rules need two columns, the antecedent and the consequent, not {listing(opened.columns)}."
            )
        antecedent, consequent = (
            Column(name)
            if opened.columns[name].endswith("]")
            else GIVEN_RULES.side(reader.shape, column=Column(name), items=baskets.items)
            for name in (filter(None, names) if all(names) else opened.columns)
        )
        return reader.db.table(
            GIVEN_RULES.written(source=opened.table, antecedent=antecedent, consequent=consequent)
        )


def _header(file: text.TextFile) -> Header:
    header = find_header(file, None, ())
    is_name = re.compile(
        r"antecedent|consequent|lhs|rhs|left|right|if$|then$|from$|to$|item|partner", re.I
    ).match
    return header if any(map(is_name, header.names)) else no_header(file, None)


def _arrow(rules: Any) -> object:
    import pyarrow as pa

    sides: tuple[list[list[str]], list[list[str]]] = [], []
    for rule in rules:
        if not is_list(rule) or len(pair := list(rule)) != 2:
            raise SqlminerError(
                f"A rule is a pair of an antecedent and a consequent, not {rule!r}."
            )
        for side, items in zip(sides, pair, strict=True):
            side.append([str(item) for item in (items if is_list(items) else [items])])
    return pa.table(
        [pa.array(side, pa.list_(pa.string())) for side in sides], ["antecedent", "consequent"]
    )

"""The SQL functions: table macros whose bodies are runs, written down as single SELECTs."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from sqlminer import __version__, pipeline
from sqlminer.db import connections
from sqlminer.db.base import MARK
from sqlminer.db.connections import File
from sqlminer.db.duck import DUCKDB, Connection, DuckDB
from sqlminer.db.paths import expanded
from sqlminer.db.render import Renderer
from sqlminer.db.script import SCRIPT
from sqlminer.db.select import SELECT, Select
from sqlminer.db.steps import Call
from sqlminer.db.values import (
    Alias,
    Column,
    Cte,
    Default,
    FloatArgument,
    IntArgument,
    Table,
    Verbatim,
)
from sqlminer.options import Options
from sqlminer.specs import flag

SCHEMA = "sqlminer"
# In DuckDB 1.4 this step would hide a caller's table of the same name, so the name is an unlikely one.
_SOURCE = "sqlminer_step_0"
_MOST_ITEMS = 6
_NOT_OURS = f"The schema {SCHEMA} has the macros {{examples}}, which sqlminer did not make and will not replace."
#: Each number's least and greatest value, whether it is whole, and all that in words.
_RANGES = {
    "min_support": (
        1e-300,
        1.0,
        False,
        "a share of the baskets above 0 and at most 1 (for a number of baskets, use min_count)",
    ),
    "min_weighted_support": (1e-300, 1e300, False, "a number above 0"),
    "min_count": (1, 2**53, True, "a whole number of at least 1"),
    "min_confidence": (0, 1, False, "a number from 0 to 1"),
    "max_size": (1, _MOST_ITEMS, True, f"a whole number from 1 to {_MOST_ITEMS}"),
    "min_duration": (0, 2**53, True, "a whole number of days"),
}
#: What a threshold is when another is given.
_NEUTRAL = {"min_support": 0.0, "min_count": 1.0, "min_weighted_support": 0.0}
#: The columns that are NULL without an argument.
_NEEDS = {"customers": "customer"} | dict.fromkeys(
    ("value", "pair_value", "value_at_stake", "excess_value"), "value"
)


@dataclass(frozen=True)
class Function:
    name: str
    view: str
    about: str
    #: The threshold that holds if none is given.
    default: tuple[str, float] = ("min_support", 0.01)
    #: The columns that the caller must name after the item, and those that may be named.
    columns: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    #: The numbers that it takes, beside a support and a count.
    numbers: tuple[str, ...] = ("min_confidence", "max_size")
    options: Mapping[str, Any] = field(default_factory=dict)


_OF_FINDINGS: dict[str, Any] = {
    "default": ("min_count", 5.0),
    "optional": ("customer", "time", "value"),
    "numbers": ("min_confidence",),
    "options": {"customer": "the customer", "time": "the time", "value": '"the value"'},
}
FUNCTIONS = (
    Function("itemsets", "itemsets", "The frequent itemsets", numbers=("max_size",)),
    Function("rules", "rules", "The rules"),
    Function("complex_rules", "complex_rules", "The direct and indirect rules", numbers=("min_confidence",)),
    Function("findings", "findings", "The pairs that stand out", **_OF_FINDINGS),
    Function("families", "families", "The families of findings", **_OF_FINDINGS),
    Function(
        "lifespan_rules", "rules", "The rules within their lifespans", columns=("time",),
        numbers=("min_confidence", "max_size", "min_duration"), options={"time": "the time", "lifespan": True},
    ),
    Function(
        "weighted_rules", "rules", "The rules by their items' mean weight", ("min_weighted_support", 0.01), ("weight",),
        numbers=("min_confidence", "max_size", "min_weighted_support"),
        options={"item_weights": 'SELECT "the item", "the weight" FROM sqlminer_step_0'},
    ),
)  # fmt: skip


class _Body(Select):
    """A function's query. Its errors name its own arguments, and advise no option that it lacks."""

    def __init__(self, parameters: frozenset[str]) -> None:
        super().__init__(group_columns=0)
        self._arguments = {flag(name): name for name in parameters} | {
            "--item-weights": "The column of weights"
        }

    def check(self, call: Call, problem: str) -> None:
        sentences = []
        for sentence in problem.removesuffix(".").split(". "):
            spelt = re.sub(r"--[a-z-]+", lambda m: self._arguments.get(m[0], m[0]), sentence)
            sentences.append(", ".join(part for part in spelt.split(", ") if "--" not in part))
        super().check(call, ". ".join(filter(None, sentences)) + ".")


def install(con: Connection | File) -> None:
    """Store the SQL functions in the schema `sqlminer` of a connection's database, or of a file.

    It replaces only its own, so run it again after an upgrade.
    """
    if isinstance(con, str | os.PathLike):
        with connections.connect(expanded(con)) as opened:
            return install(opened)
    db = DuckDB(connections.checked(con))
    with db.session(), db.transaction():
        db.check_writable("Install into another, and attach that.")
        db.check(_not_ours(), _NOT_OURS)
        db.run_quietly(_statements(db.place))


def script() -> str:
    """The same, for stock DuckDB."""
    guards = (
        SCRIPT.fail(examples=SCRIPT.divides_wholly(), problem="Turn the setting {examples} off."),
        SCRIPT.fail(examples=_not_ours(), problem=_NOT_OURS),
    )
    calls = (*guards, *_statements(lambda *names: Table(names)))
    text = "".join(f"{Renderer('duckdb', pretty=True).statement(call)};\n\n" for call in calls)
    return f"-- The SQL functions of sqlminer {__version__}.\nBEGIN;\n{text}COMMIT;\n"


def _not_ours() -> Call:
    names = tuple(function.name for function in FUNCTIONS)
    return SCRIPT.not_ours(objects=SELECT.macros(schema=SCHEMA), names=names, mark=MARK)


def _statements(place: Any) -> Iterator[Call]:
    yield DUCKDB.create_schema(name=place(SCHEMA))
    for function in FUNCTIONS:
        name, (parameters, query) = place(SCHEMA, function.name), _macro(function.name)
        yield SELECT.create_macro(name=name, parameters=parameters, query=Verbatim(query))
        text = f"{function.about} in a table, view or CTE. Made by sqlminer {__version__}. {MARK}"
        yield DUCKDB.comment(kind=Verbatim("MACRO TABLE"), name=name, text=text)


@cache
def _macro(name: str) -> tuple[tuple[object, ...], str]:
    """Its parameters, and its body."""
    function = next(function for function in FUNCTIONS if function.name == name)
    needed, optional = ("basket", "item", *function.columns), ("label", *function.optional)
    numbers = {name: _checked(name) for name in ("min_support", "min_count", *function.numbers)}
    columns = tuple(
        Alias(SELECT.column(name=Column(role), optional=role in optional), f"the {role}")
        for role in (*needed, *optional)
    )
    source = Cte(Table((_SOURCE,)), SELECT.source(source=Column("source"), columns=columns), None)
    replaced = {
        column: partial(_if_given, role) for column, role in _NEEDS.items() if role in optional
    }
    parameters = frozenset(("source", *needed, *optional, *numbers))
    with (db := _Body(parameters)).working():
        arguments = tuple(_argument(0.0, number) for number in numbers.values())
        db.check(SELECT.bad_arguments(arguments=arguments), "An argument is bad.")
        publishing = db.publishing(SCHEMA, ())
        view = pipeline.run(db, _SOURCE, _options(function, numbers), publishing).view(
            function.view
        )
        query = db.statement(view, [source], parameters, replaced)
    defaults = (Default(name, 3 if name == "max_size" else None) for name in (*optional, *numbers))
    return (*map(Column, ("source", *needed)), *defaults), query


def _if_given(role: str, column: Column) -> Call:
    return SELECT.if_given(given=Column(role), column=column)


def _checked(name: str) -> Call:
    least, most, whole, words = _RANGES[name]
    problem = f"{name} must be {words}"
    return SELECT.checked(given=Column(name), least=least, most=most, whole=whole, problem=problem)


def _argument(example: float, expression: Call) -> Any:
    is_whole = isinstance(example, int)
    argument = IntArgument(example) if is_whole else FloatArgument(example)
    argument.expression = SELECT.whole(given=expression) if is_whole else expression
    return argument


@dataclass(frozen=True, kw_only=True)
class _Options(Options):
    days: Call | None = None

    @property
    def duration(self) -> tuple[int, float]:
        granules, share = super().duration
        if self.days is None:
            return granules, share
        return (
            _argument(granules, SELECT.given_or(given=self.days, default=granules)),
            _argument(share, SELECT.unless_given(given=self.days, share=share)),
        )


def _options(function: Function, numbers: Mapping[str, Call]) -> Options:
    """The options of a run, with the caller's arguments in place of numbers."""
    given: dict[str, Any] = {"max_size": 2, "days": numbers.get("min_duration")}
    thresholds = {name: numbers[name] for name in _NEUTRAL if name in numbers}
    for name, number in thresholds.items():
        default = function.default[1] if name == function.default[0] else _NEUTRAL[name]
        threshold = SELECT.threshold(
            given=number,
            thresholds=tuple(thresholds.values()),
            default=default,
            neutral=_NEUTRAL[name],
        )
        given[name] = _argument(1 if name == "min_count" else 0.5, threshold)
    if "min_confidence" in numbers:
        confidence = SELECT.given_or(
            given=numbers["min_confidence"], default=Options.min_confidence
        )
        given["min_confidence"] = _argument(0.5, confidence)
    if "max_size" in numbers:
        given["max_size"] = _argument(
            _MOST_ITEMS, SELECT.given_or(given=numbers["max_size"], default=3)
        )
    columns = {"basket": ("the basket",), "item": "the item", "label": "the label"}
    given = columns | given | dict(function.options)
    return _Options(engine="sql", **given)

"""DuckDB's SQL as Spark's. Each fix is for something that sqlglot leaves alone, or gets wrong."""

import re
from functools import cache

import sqlglot
from sqlglot import exp

from sqlminer.errors import SqlminerError

# What a DuckDB function is in Spark, with :a, :b, ... for its arguments.
_FUNCTIONS = {
    "list_sum": "aggregate(:a, 0D, (total, term) -> total + term)",
    "list_product": "aggregate(:a, 1D, (total, term) -> total * term)",
    "list_bit_xor": "aggregate(:a, 0L, (total, term) -> total ^ term)",
    "list_distinct": "array_distinct(array_compact(:a))",
    "list_has_all": "size(array_except(:b, :a)) = 0",
    "range": "if(:b > :a, sequence(CAST(:a AS BIGINT), :b - 1), array())",
    "len": "size(:a)",
    "subscript": "try_element_at(:a, CAST(:b AS INT))",
    "divide": "try_divide(:a, :b)",
    "from_hex": "CAST(conv(:a, 16, 10) AS BIGINT)",
    "regexp_full_match": "regexp_like(:a, concat('^(?:', :b, ')$'))",
    "array_to_string": "array_join(CAST(:a AS ARRAY<STRING>), :b)",
    "as_text": "concat(:a, '')",
    "isfinite": "isnotnull(:a)",
    "isodow": "weekday(:a) + 1",
    "epoch": "unix_seconds(CAST(:a AS TIMESTAMP_LTZ))",
    "epoch_us": "unix_micros(CAST(:a AS TIMESTAMP_LTZ))",
    "make_timestamp": "timestamp_micros(:a)",
    "timezone": "convert_timezone(current_timezone(), :a, CAST(:b AS TIMESTAMP_NTZ))",
    "at_time_zone": "convert_timezone(:b, current_timezone(), :a)",
    "date_trunc": "CAST(date_trunc(:a, :b) AS TIMESTAMP_NTZ)",
    # Stirling's series, eight steps up, where it is good to ten digits.
    "lgamma": """element_at(transform(array(CAST(:a AS DOUBLE) + 8), z -> (z - 0.5D) * ln(z) - z
        + 0.9189385332046728D + 1 / (12 * z) - 1 / (360 * pow(z, 3)) + 1 / (1260 * pow(z, 5))
        - 1 / (1680 * pow(z, 7))
        - ln((z - 1) * (z - 2) * (z - 3) * (z - 4) * (z - 5) * (z - 6) * (z - 7) * (z - 8))), 1)""",
}
# sqlglot's own nodes for some of those, and their arguments.
_NODES: dict[type[exp.Expr], tuple[str, ...]] = {
    exp.Length: ("len", "this"),
    exp.Div: ("divide", "this", "expression"),
    exp.GenerateSeries: ("range", "start", "end"),
    exp.ArrayContainsAll: ("list_has_all", "this", "expression"),
    exp.ArrayToString: ("array_to_string", "this", "expression"),
    exp.RegexpFullMatch: ("regexp_full_match", "this", "expression"),
    exp.DayOfWeekIso: ("isodow", "this"),
    exp.AtTimeZone: ("at_time_zone", "this", "zone"),
    exp.TimeToUnix: ("epoch", "this"),
    exp.UnixToTime: ("make_timestamp", "this"),
}
# Functions that sqlglot does not know, but that mean the same in both.
_SHARED = {"bit_count", "isnan"}


def to_spark(tree: exp.Expr) -> exp.Expr:
    for fix in (_enumerated, _collated_key, _lambda_place, _window, _function, _qualify):
        for node in reversed(list(tree.dfs())):  # children first
            if (fixed := fix(node)) is not node:
                node.replace(fixed)
                tree = fixed if node is tree else tree
    return tree


@cache
def _formula(name: str) -> list[str]:
    return re.split(r":([a-c])\b", " ".join(_FUNCTIONS[name].split()))


def _call(name: str, *arguments: exp.Expr) -> exp.Expr:
    parts = _formula(name)
    texts = {
        letter: f"({argument.sql('spark', comments=False)})"
        for letter, argument in zip("abc", arguments, strict=False)
    }
    return exp.Paren(
        this=exp.Var(this="".join(texts[part] if at % 2 else part for at, part in enumerate(parts)))
    )


def _function(node: exp.Expr) -> exp.Expr:
    match node:
        case exp.Anonymous() if node.name.lower() in _FUNCTIONS:
            return _call(node.name.lower(), *node.expressions)
        case exp.Anonymous() if node.name.lower() not in _SHARED:
            raise SqlminerError(f"Spark has no function like {node.name}.")
        case exp.Bracket():  # Spark's own subscripts count from 0
            return _call("subscript", node.this, *node.expressions)
        case exp.Cast(this=exp.DPipe(this=exp.Literal(this="0x")) as digits):
            return _call("from_hex", digits.expression)
        case exp.TimestampTrunc() | exp.DateTrunc():
            return _call("date_trunc", node.args["unit"], node.this)
        case exp.Collate():  # Spark's names for collations are others, and its default is bytes
            return node.this  # type: ignore[no-any-return]
        case exp.CTE():
            node.set("materialized", None)
        case exp.Slice() | exp.Join(method="ASOF"):
            raise SqlminerError(f"Spark has nothing like {node.sql('duckdb')}.")
    name, *arguments = _NODES.get(type(node), (None,))
    return _call(name, *(node.args[argument] for argument in arguments)) if name else node


def _enumerated(node: exp.Expr) -> exp.Expr:
    """unnest() beside generate_subscripts() is one generator."""
    if isinstance(node, exp.Select):
        made = {
            type(column.this): column
            for column in node.expressions
            if isinstance(column, exp.Alias)
        }
        places = next(
            (c for c in node.expressions if c.unalias().name.lower() == "generate_subscripts"), None
        )
        if places:
            values = made[exp.Explode]
            both = sqlglot.parse_one(
                "inline(transform(l, (v, i) -> struct(v, i + 1)))", read="spark"
            )
            next(c for c in both.find_all(exp.Column) if c.name == "l").replace(values.this.this)
            names = [values.args["alias"], places.args["alias"]]
            values.replace(exp.Aliases(this=exp.Var(this=both.sql("spark")), expressions=names))
            places.pop()
    return node


def _collated_key(node: exp.Expr) -> exp.Expr:
    """A key that is made text, or NULL if blank, keeps its collation, which Spark's CAST drops.

    Other casts are left to drop it, since regular expressions refuse most collations.
    """
    if (
        isinstance(node, exp.Nullif)
        and isinstance(cast := node.this, exp.Cast)
        and cast.is_type("text", "varchar")
    ):
        cast.replace(_call("as_text", cast.this))
    return node


def _lambda_place(node: exp.Expr) -> exp.Expr:
    """A lambda's second parameter counts from 1 in DuckDB, and from 0 in Spark."""
    if isinstance(node, exp.Lambda) and len(node.expressions) == 2:
        for name in list(node.this.find_all(exp.Identifier)):
            if name.name == node.expressions[1].name:
                name.replace(exp.paren(exp.Add(this=name.copy(), expression=exp.Literal.number(1))))
    return node


def _window(node: exp.Expr) -> exp.Expr:
    """Numbering all rows would bring them to one partition; any distinct numbers will do."""
    if (
        isinstance(node, exp.Window)
        and isinstance(node.this, exp.RowNumber)
        and not node.args.get("order")
    ):
        if not node.args.get("partition_by"):
            return exp.Var(this="monotonically_increasing_id()")
        node.set("order", exp.Order(expressions=[exp.Var(this="0")]))
    return node


def _qualify(node: exp.Expr) -> exp.Expr:
    """sqlglot's own rewriting would leave its helper column in a SELECT *."""
    if not isinstance(node, exp.Select) or not node.args.get("qualify"):
        return node
    inner = node.copy()
    condition = inner.args["qualify"].pop().this
    inner.select(exp.alias_(condition, "qualifies"), copy=False)
    everything = exp.Star(except_=[exp.column("qualifies")])
    return exp.select(everything).from_(inner.subquery("qualified", copy=False)).where("qualifies")

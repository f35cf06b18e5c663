"""Turns a step and its arguments into a database's SQL.

sqlglot parses a step once, expands its macros and writes it in the dialect, with a gap at each
placeholder of the tree. It then writes each argument for its gap, as a name, a literal or a whole
expression in parentheses, so that no argument can change the statement around it.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache

import sqlglot
from sqlglot import exp
from sqlglot.generator import Generator

from sqlminer.db import templates
from sqlminer.db.spark_dialect import to_spark
from sqlminer.db.steps import Call, Step
from sqlminer.db.values import Alias, Argument, Column, Cte, Default, Struct, Table, Union, Verbatim

_GAP = "\0"
# Gaps in a view's step: for the number that ends its CTEs' names, and between those and its query.
_NUMBER, _QUERY = "#", "|"
# Statements other than queries are in a database's own words, and need no tree.
_COMMAND = re.compile(
    r"(CREATE|DROP|COMMENT|SET|RESET|ATTACH|DETACH|COPY|UPDATE|USE|PRAGMA)\b|WITH \$"
)
_ATOMS = (exp.Column, exp.Literal, exp.Placeholder, exp.Paren, exp.Func)


@dataclass(frozen=True)
class Renderer:
    dialect: str
    pretty: bool = False
    #: Other names for some tables.
    renamed: Mapping[Table, Table] = field(default_factory=dict)
    #: In a macro's body, its parameters. DuckDB puts them in place of any columns of the same names.
    parameters: frozenset[str] = frozenset()

    def statement(self, call: Call) -> str:
        parts = list(_template(call.step, call.on, self.dialect, self.pretty, self.parameters))
        texts = {name: self.value(call.arguments[name]) for name in set(parts[1::2])}
        parts[1::2] = (texts[name] for name in parts[1::2])
        return "".join(parts)

    def literal(self, value: float | str) -> str:
        """As a person would write it."""
        return exp.convert(value).sql(self.dialect)

    def value(self, value: object) -> str:
        match value:
            case Call():
                text = self.statement(value)
                return (
                    f"( -- {value.step}\n{text}\n)" if self.pretty and "\n" in text else f"({text})"
                )
            case Argument() if self.parameters:
                return Renderer(self.dialect).value(value.expression)
            case Column(name, table):
                return _atom(Column(inside(name, self.parameters), table), self.dialect)
            case Cte(table, query, materialized):
                how = {None: "", True: "MATERIALIZED ", False: "NOT MATERIALIZED "}[materialized]
                return f"{self.value(table)} AS {how}{self.value(query)}"
            case Default(name, default):
                return f"{self.value(Column(name))} := {self.value(default)}"
            case Verbatim(text):
                return text
            case tuple():
                return ", ".join(map(self.value, value))
            case Union(queries):
                return " UNION ALL ".join(map(self.value, queries))
            case Alias(inner, name):
                return f"{self.value(inner)} AS {self.value(Column(name))}"
            case Struct(fields):
                pairs = [
                    exp.PropertyEQ(
                        this=exp.Literal.string(name), expression=exp.Var(this=self.value(inner))
                    )
                    for name, inner in fields
                ]
                return _generator(self.dialect).sql(exp.Struct(expressions=pairs))
            case Table():
                return _atom(Table(self.renamed.get(value, value).parts), self.dialect)
        return _atom(value, self.dialect)


@dataclass(frozen=True)
class ViewRenderer(Renderer):
    """Writes one view, with all its CTEs in one WITH at the top. DuckDB 1.4.0 can read no other."""

    #: For each step that has CTEs, their text. Its number here keeps their names apart.
    ctes: list[str] = field(default_factory=list)

    def view(self, call: Call) -> str:
        query, space = self.statement(call), "\n" if self.pretty else " "
        start = "WITH RECURSIVE " if any(t.startswith("RECURSIVE ") for t in self.ctes) else "WITH "
        ctes = ", ".join(text.removeprefix("RECURSIVE ") for text in self.ctes)
        return start + ctes + space + query if ctes else query

    def statement(self, call: Call) -> str:
        parts = list(
            _template(call.step, call.on, self.dialect, self.pretty, self.parameters, True)
        )
        gaps = parts[1::2]
        texts = {
            n: self.value(call.arguments[n]) for n in dict.fromkeys(gaps) if n in call.arguments
        }
        texts |= {_NUMBER: str(len(self.ctes) + 1), _QUERY: ""}
        parts[1::2] = (texts[name] for name in gaps)
        if _QUERY not in gaps:
            return "".join(parts)
        at = 2 * gaps.index(_QUERY) + 1
        self.ctes.append("".join(parts[:at]))
        return "".join(parts[at:])


def inside(column: str, parameters: Collection[str]) -> str:
    """A column's name inside a macro with these parameters."""
    return f"{column}_" if column.lower() in parameters else column


def table_named(text: str, dialect: str) -> Table | None:
    """The table that `schema.name` or `"a name"` spells, if it spells one."""
    try:
        table = sqlglot.parse_one(text, into=exp.Table, read=dialect)
    except sqlglot.errors.SqlglotError:
        return None
    plain = all(isinstance(part, exp.Identifier) for part in table.parts) and not table.alias
    return Table(tuple(part.name for part in table.parts)) if plain else None


def as_name(column: str) -> str:
    """For a person to read: in quotes only if DuckDB needs them."""
    is_plain = re.fullmatch(r"[A-Za-z]\w*", column)
    is_reserved = column.lower() in _generator("duckdb").RESERVED_KEYWORDS
    return exp.to_identifier(column, quoted=is_reserved or not is_plain).sql("duckdb")


def words_in(expressions: Iterable[str], dialect: str) -> set[str]:
    """Every name that the user's SQL might mean as a column, case-folded."""
    return {
        word.text.casefold() for text in expressions for word in sqlglot.tokenize(text, dialect)
    }


def tree_of(step: Step, on: frozenset[str]) -> exp.Expr:
    """A query or an expression, with the macros that it calls written out."""
    # Older releases of sqlglot cannot read a text that has a placeholder and ends in a quote.
    tree = exp.Paren(this=sqlglot.parse_one(step.under(on) + "\n", read="duckdb"))
    for call in reversed(list(tree.find_all(exp.Anonymous, bfs=False))):  # arguments first
        if macro := step.macros.get(call.name):
            _expand(call, macro, on)
    return tree.this.pop()  # type: ignore[no-any-return]


def _expand(call: exp.Expr, macro: Step, on: frozenset[str]) -> None:
    body = exp.Paren(this=_macro(macro, on & macro.conditions).copy())
    arguments = dict(zip(macro.signature or (), call.expressions, strict=True))
    for gap in list(body.find_all(exp.Placeholder)):
        given = arguments[gap.name].copy()
        if isinstance(gap.parent, exp.Table) and isinstance(given, exp.Column):
            given = given.this
        elif not isinstance(gap.parent, exp.Table) and not isinstance(given, _ATOMS):
            given = exp.Paren(this=given)
        gap.replace(given)
    if isinstance(call.parent, exp.Table):
        call.parent.replace(exp.Subquery(this=body.this, alias=call.parent.args.get("alias")))
    elif isinstance(body.this, exp.Select) and not body.find(exp.From):  # several columns
        call.replace(list(body.this.expressions))
    else:
        call.replace(body)


@cache
def _macro(macro: Step, on: frozenset[str]) -> exp.Expr:
    tree = tree_of(macro, on)
    # DuckDB 1.4.0 cannot read a view that has a WITH inside another.
    for cte in list(tree.find_all(exp.CTE, bfs=False)):
        for table in [table for table in tree.find_all(exp.Table) if table.name == cte.alias]:
            table.replace(cte.this.subquery(table.alias_or_name))
    for clause in list(tree.find_all(exp.With)):
        clause.pop()
    return tree


@cache
def _template(
    step: Step,
    on: frozenset[str],
    dialect: str,
    pretty: bool,
    parameters: frozenset[str],
    of_view: bool = False,
) -> list[str]:
    """Text and parameters, in turn."""
    if _COMMAND.match(step.text) or step.topic in ("spark", "foreign"):
        return re.split(r"\$([a-z_]+)", step.under(on))

    def write() -> list[str]:
        query = _with_gaps(step, on, dialect, parameters)
        ctes = _take_ctes(query) if of_view else None
        texts = (
            n.sql(dialect, pretty=pretty, comments=False, copy=False) for n in (ctes, query) if n
        )
        text = f"{_GAP}{_QUERY}{_GAP}".join(texts)
        return (text.removeprefix("WITH ") if ctes else text).split(_GAP)

    return templates.kept(step, (sorted(on), dialect, pretty, sorted(parameters), of_view), write)


def _take_ctes(query: exp.Expr) -> exp.Expr | None:
    """Takes a query's WITH clause from it, and gives the names in both a gap for a number."""
    if not isinstance(query, exp.Query) or not query.ctes:
        return None
    names = {cte.alias for cte in query.ctes}

    def numbered(name: str) -> exp.Identifier:
        return exp.Identifier(this=f"{name}_{_GAP}{_NUMBER}{_GAP}", quoted=False)

    for table in [table for table in query.find_all(exp.Table) if table.name in names]:
        if not table.alias:
            table.set("alias", exp.TableAlias(this=exp.to_identifier(table.name)))
        table.set("this", numbered(table.name))
    for cte in query.ctes:
        cte.args["alias"].set("this", numbered(cte.alias))
    clause: exp.Expr | None = query.ctes[0].parent
    return clause and clause.pop()


def _with_gaps(
    step: Step, on: frozenset[str], dialect: str, parameters: frozenset[str]
) -> exp.Expr:
    tree = exp.Paren(this=tree_of(step, on))
    for gap in list(tree.find_all(exp.Placeholder)):
        # Not as a keyword, which sqlglot would quote where it expects a unit of time.
        gap.replace(exp.Identifier(this=f"{_GAP}{gap.name}{_GAP}", quoted=False))
    for node in tree.find_all(exp.Identifier, exp.Literal) if parameters else ():
        is_field = isinstance(node.parent, exp.PropertyEQ) and node.arg_key == "this"
        if isinstance(node, exp.Identifier) or is_field:
            node.set("this", inside(node.name, parameters))
    for order in tree.find_all(exp.Ordered):  # a view's reader may have another default
        order.set("desc", bool(order.args.get("desc")))
    return (to_spark(tree) if dialect == "spark" else _sorting_upwards(tree)).this.pop()  # type: ignore[no-any-return]


def _sorting_upwards(tree: exp.Expr) -> exp.Expr:
    """DuckDB's list_sort() follows the reader's default order, unless it is told one."""
    for sort in [node for node in tree.dfs() if node.key in ("sortarray", "arraysort")][::-1]:
        orders = map(exp.Literal.string, ("ASC", "NULLS LAST"))
        sort.replace(exp.Anonymous(this="list_sort", expressions=[sort.this, *orders]))
    return tree


@cache
def _generator(dialect: str) -> Generator:
    return sqlglot.Dialect.get_or_raise(dialect).generator()


@lru_cache(maxsize=4096, typed=True)
def _atom(value: object, dialect: str) -> str:
    node: exp.Expr
    match value:
        case Table(parts):
            return ".".join(_atom(Column(part), dialect) for part in parts)
        case Column(name, table):
            node = exp.column(name, table, quoted=True)
        case float():  # a bare 0.07 would be a DECIMAL
            node = exp.Cast(this=exp.Literal.string(repr(value)), to=exp.DataType.build("DOUBLE"))
        case int() if value < 0:
            node = exp.Paren(this=exp.convert(value))
        case _:
            node = exp.convert(value)
    return _generator(dialect).sql(node)

"""Refuses lines that would give a wrong answer."""

from sqlminer.db.render import Renderer
from sqlminer.db.steps import Topic
from sqlminer.db.values import Column, Table
from sqlminer.errors import SqlminerError, counted
from sqlminer.sources import locate
from sqlminer.sources.advice import Unclear
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Reader

CHECKS = Topic("checks")
_ROUNDED = (
    "Ids such as {examples} have been rounded, as spreadsheets do, and their last digits are lost. "
    "Export the data again, with that column as text."
)


def refuse_odd_lines(reader: Reader, source: object, layout: Layout, lines: Table) -> None:
    db, types = reader.db, reader.db.columns(lines)
    problem = "An item must be text, a number or a date, not {examples}."
    if not db.live:
        db.check(CHECKS.odd_item(lines=lines), f"{problem} Unnest or cast it in a SELECT.")
    elif types["item"].endswith("]") or types["item"].startswith(
        ("STRUCT", "MAP", "UNION", "BLOB")
    ):
        raise SqlminerError(problem.format(examples=types["item"]))
    is_file = bool(locate.files_in(source, db.live))
    if layout.tally or not db.reads_files or (isinstance(source, str) and not is_file):
        return
    for column in map(Column, ("basket", "item", *["customer"] * reader.shape.has_customers)):
        if types[column.name] in ("FLOAT", "DOUBLE"):
            db.check(
                CHECKS.inexact(
                    lines=lines, column=column, bits=24 if types[column.name] == "FLOAT" else 53
                ),
                _ROUNDED,
            )
        elif "VARCHAR" in types[column.name]:
            db.check(CHECKS.rounded(lines=lines, column=column), _ROUNDED)
    if is_file and types["basket"] == "VARCHAR":
        _refuse_total(reader, layout, lines)
    if not db.live:
        repeated = CHECKS.header_row(lines=lines, name=reader.options.item)
        db.check(repeated, "The header, with {examples}, is repeated among the rows. Remove it.")
    elif reader.options.fill_down is None and layout.keys and not layout.listed:
        _refuse_blank_repeats(reader, lines)


def leaving_out(reader: Reader, column: str, value: str) -> str:
    """A --where that also leaves out the rows with this value."""
    condition = CHECKS.other_than(column=Column(column), value=value)
    text, where = Renderer("duckdb").statement(condition), reader.options.where
    return f"({where}) AND {text}" if where else text


def _refuse_total(reader: Reader, layout: Layout, lines: Table) -> None:
    try:
        problem = "The row {examples} looks like a sum, not a basket. Remove it, or leave it out with --where."
        reader.db.check(total := CHECKS.total_row(lines=lines), problem)
    except SqlminerError as error:
        where = leaving_out(reader, next(iter(layout.keys)), reader.db.row(total).example)
        raise Unclear(str(error), where=where) from None


def _refuse_blank_repeats(reader: Reader, lines: Table) -> None:
    db = reader.db
    keyless = db.row(CHECKS.keyless(lines=lines)).lines
    if keyless and db.row(CHECKS.repeated_keys(lines=lines)).each_once:
        raise Unclear(
            f"Each basket key occurs once, and {counted(keyless, 'row')} with an item have none. If "
            "those belong to the basket above, add --fill-down; to skip them, --no-fill-down.",
            fill_down=True,
        )

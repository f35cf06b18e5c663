"""What the commands share: options, errors, notices and progress."""

import io
import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, TypeVar

import click

from sqlminer.cli.help import option
from sqlminer.db.paths import expanded
from sqlminer.errors import SqlminerError, log
from sqlminer.options import LIMITS, SPECS, Options
from sqlminer.signals import unwinding_on_sigterm
from sqlminer.specs import flag, written_for

if TYPE_CHECKING:
    from sqlminer.api.model import Model
    from sqlminer.db.duck import Connection

F = TypeVar("F", bound=Callable[..., Any])

# Item names come from the data: they must not move the cursor or recolour the terminal.
_CONTROLS = {code: "\ufffd" for code in (*range(32), *range(127, 160)) if chr(code) != "\n"}
_CONTROLS[ord("\t")] = " "


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):  # redirected on Windows, they would be cp1252
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            with unwinding_on_sigterm(), written_for("shell"):
                return super().invoke(ctx)
        except SqlminerError as error:
            tell(f"Error: {error}")
            ctx.exit(1)
        except KeyboardInterrupt:
            tell("Interrupted.")
            ctx.exit(130)


@contextmanager
def progress(shown: bool = True) -> Iterator[None]:
    """Notices on standard error; progress as a spinner, or in a log once a run proves long."""
    started, on_terminal = time.time(), sys.stderr.isatty()

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.levelno >= logging.WARNING:
                tell(record.getMessage())
            elif on_terminal:
                spin(record.getMessage())
            elif record.created > started + 5:
                tell(record.getMessage())

    handler, level = Handler(), log.level
    with _spinner() if shown and on_terminal else nullcontext(lambda text: None) as spin:
        log.addHandler(handler)
        log.setLevel(logging.INFO)
        try:
            yield
        finally:
            log.removeHandler(handler)
            log.setLevel(level)


@contextmanager
def _spinner() -> Iterator[Callable[[str], None]]:
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("") as status:
        yield lambda text: status.update(Text(text))


def stacked(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def mining_options(*only: str, without: tuple[str, ...] = ()) -> Callable[[F], F]:
    """A click option for each field of Options, or for those named."""
    decorators = []
    for name, about in SPECS.items():
        if (only and name not in only) or name in without:
            continue
        settings: dict[str, Any] = {"metavar": {"COLS": "COL[,COL]"}.get(about.kind, about.kind)}
        if about.kind == "FLAG":
            settings = {"is_flag": True, "default": None}
        elif about.kind == "CHOICE":
            settings = {"type": click.Choice(about.choices, case_sensitive=False)}
        elif about.kind in ("N", "F"):
            settings["type"] = float  # Options has the better message for a fraction
        settings["multiple"] = about.kind in ("COLS", "ITEM")
        default = f" Default: {about.default}." if about.default else ""
        spelt = (
            f"{flag(name)}/{flag('no_' + name)}"
            if about.kind == "FLAG" and about.default is None
            else flag(name)
        )
        decorators.append(option(spelt, help=about.help + default, topic=about.topic, **settings))
    return stacked(*decorators)


source_db_option = option(
    "--source-db", metavar="URL|FILE", topic="Input",
    help="The PostgreSQL, SQLite or DuckDB database that holds the source; only read.",
)  # fmt: skip
into_option = option("--into", "--model", "into", default="mining", metavar="NAME",
                           help="The model's schema. Default: mining.")  # fmt: skip


def model_options() -> Callable[[F], F]:
    return stacked(
        option("--db", required=True, metavar="FILE", help="The file that holds the model."),
        into_option,
        mining_options(*LIMITS),
    )


@contextmanager
def limited(con: "Connection", options: dict[str, Any]) -> Iterator[None]:
    """Applies the --memory-limit and --threads among the options."""
    from sqlminer.db.limits import Limits

    parsed = Options.parse({name: options[name] for name in LIMITS})
    with Limits(parsed.memory_limit, parsed.threads).on(con):
        yield


@contextmanager
def connected(
    db: str | None, options: dict[str, Any], read_only: bool = False
) -> Iterator["Connection"]:
    """A command's connection, which has the limits until the last row is printed."""
    from sqlminer.db.connections import connect

    with connect(expanded(db), read_only=read_only) as con, limited(con, options):
        yield con


@contextmanager
def loaded(options: dict[str, Any], read_only: bool = True) -> Iterator["Model"]:
    """Takes the `model_options` out of the options, and opens that model."""
    from sqlminer.api import mining

    with (
        mining.load(options.pop("db"), options.pop("into"), read_only=read_only) as model,
        limited(model.con, {name: options.pop(name) for name in LIMITS}),
    ):
        yield model


def output_options() -> Callable[[F], F]:
    return stacked(
        option("--format", type=click.Choice(["table", "csv", "json"]), default="table",
                     topic="Output", help="How to print the rows. Default: table."),
        option("--limit", type=click.IntRange(0, 2**62), metavar="N", topic="Output",
                     help="The most rows to print. Default: 20 in a table, otherwise all."),
    )  # fmt: skip

"""What the commands share: options, errors, notices and progress."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any, TypeVar

import rich_click as click
from rich.console import Console
from rich.status import Status
from rich.text import Text

from sqlminer.errors import SqlminerError, log
from sqlminer.options import Options
from sqlminer.specs import flag, spec

F = TypeVar("F", bound=Callable[..., Any])

# Item names come from the data: they must not move the cursor or recolour the terminal.
_CONTROLS = {code: "\ufffd" for code in (*range(32), *range(127, 160)) if chr(code) != "\n"}
_CONTROLS[ord("\t")] = " "


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


class Commands(click.RichGroup):
    def invoke(self, ctx: click.Context) -> Any:
        try:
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
    console = Console(stderr=True)
    status = Status("", console=console)

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.levelno >= logging.WARNING:
                tell(record.getMessage())
            elif console.is_terminal:
                status.update(Text(record.getMessage()))
            elif record.relativeCreated > 5000:
                tell(record.getMessage())

    handler, level = Handler(), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    if shown and console.is_terminal:
        status.start()
    try:
        yield
    finally:
        status.stop()
        log.removeHandler(handler)
        log.setLevel(level)


def stacked(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def mining_options(*only: str, without: tuple[str, ...] = ()) -> Callable[[F], F]:
    """A click option for each field of Options, or for those named."""
    decorators = []
    for option in fields(Options):
        about = spec(option)
        if (only and option.name not in only) or option.name in without:
            continue
        settings: dict[str, Any] = {"metavar": {"COLS": "COL[,COL]"}.get(about.kind, about.kind)}
        if about.kind == "FLAG":
            settings = {"is_flag": True, "default": None}
        elif about.kind == "CHOICE":
            settings = {"type": click.Choice(about.choices, case_sensitive=False)}
        elif about.kind in ("N", "F"):
            settings["type"] = float  # Options has the better message for a fraction
        settings["multiple"] = about.kind in ("COLS", "ITEM")
        default = f" Default: {option.default}." if option.default else ""
        name = "--header/--no-header" if option.name == "header" else flag(option.name)
        decorators.append(
            click.option(name, help=about.help + default, panel=about.topic, **settings)
        )
    return stacked(*decorators)


def model_options() -> Callable[[F], F]:
    return stacked(
        click.option("--db", required=True, metavar="FILE", help="The file that holds the model."),
        click.option("--into", "--model", "into", default="mining", metavar="NAME",
                     help="The model's schema. Default: mining."),
    )  # fmt: skip


def output_options() -> Callable[[F], F]:
    return stacked(
        click.option("--format", type=click.Choice(["table", "csv", "json"]), default="table",
                     panel="Output", help="How to print the rows. Default: table."),
        click.option("--limit", type=click.IntRange(0, 2**62), metavar="N", panel="Output",
                     help="The most rows to print. Default: 20 in a table, otherwise all."),
    )  # fmt: skip

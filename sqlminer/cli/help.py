"""Help that leads with the usual options, and never breaks an option's name."""

import textwrap
from collections.abc import Callable
from functools import partial
from typing import Any

import click

_INDENT = 28


class Option(click.Option):
    def __init__(self, *arguments: Any, topic: str = "Options", **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.topic = topic

    def get_help_extra(self, ctx: click.Context) -> Any:
        """A range of numbers says nothing that an error would not."""
        return {name: text for name, text in super().get_help_extra(ctx).items() if name != "range"}


class Command(click.Command):
    """If it names its `usual` options, --help has only those, and --help-all the rest too."""

    def __init__(self, *arguments: Any, usual: tuple[str, ...] = (), **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.usual, self.short_help = usual, (self.help or "").partition("\n")[0]
        if usual:
            self.params.append(
                Option(["--help-all"], is_flag=True, is_eager=True, expose_value=False,
                       callback=self._help_all, help="Show every option.")
            )  # fmt: skip

    def _help_all(self, ctx: click.Context, _: object, asked: bool) -> None:
        if asked:
            ctx.meta["whole help"] = True
            click.echo(ctx.get_help())
            ctx.exit()

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        topics: dict[str, list[click.Parameter]] = {}
        if self.usual and not ctx.meta.get("whole help"):
            by_name = {option.name: option for option in self.params}
            topics["The usual options"] = [by_name[name] for name in (*self.usual, "help_all")]
        else:
            for each in self.get_params(ctx):
                if isinstance(each, click.Option):
                    topics.setdefault(getattr(each, "topic", "Options"), []).append(each)
        for topic, options in topics.items():
            formatter.write(f"\n{topic}:\n")
            for name, meaning in filter(None, (each.get_help_record(ctx) for each in options)):
                formatter.write(_entry(name, meaning, formatter.width))


def _entry(name: str, meaning: str, width: int) -> str:
    """Click's own wrapping breaks at hyphens."""
    lines = textwrap.wrap(meaning, max(width - _INDENT, 24), break_on_hyphens=False)
    start = f"  {name}".ljust(_INDENT) if len(name) + 4 <= _INDENT else f"  {name}\n{' ' * _INDENT}"
    return start + f"\n{' ' * _INDENT}".join(lines) + "\n"


def command(*usual: str) -> Callable[[Callable[..., Any]], Command]:
    return click.command(cls=Command, usual=usual)


option = partial(click.option, cls=Option)

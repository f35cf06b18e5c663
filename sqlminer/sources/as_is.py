"""--as-is: the one switch for everything that rests on a guess."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from sqlminer.options import Options


class _HasOptions(Protocol):
    @property
    def options(self) -> Options: ...


Run = TypeVar("Run", bound=Options | _HasOptions)
Rest = ParamSpec("Rest")
Found = TypeVar("Found")


def guesswork(
    check: Callable[Concatenate[Run, Rest], Found],
) -> Callable[Concatenate[Run, Rest], Found | None]:
    """Marks a check that a good file could fail. With --as-is it is not run, and finds None.

    Its first argument is the options, or a reader. Its stops are `Unclear`.
    """

    @wraps(check)
    def unless_as_is(run: Run, /, *args: Rest.args, **named: Rest.kwargs) -> Found | None:
        options = run if isinstance(run, Options) else run.options
        return None if options.as_is else check(run, *args, **named)

    return unless_as_is

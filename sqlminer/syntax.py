"""Where the user writes options, which is how advice must spell them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Syntax = Literal["python", "shell", "sql"]
SYNTAX = ContextVar[Syntax]("syntax", default="python")


@contextmanager
def written_for(syntax: Syntax) -> Iterator[None]:
    token = SYNTAX.set(syntax)
    try:
        yield
    finally:
        SYNTAX.reset(token)

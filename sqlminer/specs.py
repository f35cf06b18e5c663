"""How one option is declared, spelt and checked."""

import math
import numbers
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

from sqlminer.errors import SqlminerError, listing

#: Where the user writes options, which is how advice must spell them.
Syntax = Literal["python", "shell", "sql"]
SYNTAX = ContextVar[Syntax]("syntax", default="python")


@contextmanager
def written_for(syntax: Syntax) -> Iterator[None]:
    token = SYNTAX.set(syntax)
    try:
        yield
    finally:
        SYNTAX.reset(token)


@dataclass(frozen=True)
class Spec:
    topic: str
    #: COL, COLS, ITEM, SOURCE, SQL, TEXT, N (whole number), F (number), FLAG or CHOICE
    kind: str
    help: str
    default: Any = None
    choices: tuple[str, ...] = ()
    least: float = 0
    most: float = math.inf
    #: Whether `least` itself is refused.
    above: bool = False
    #: No option is ignored: it needs one of these options, and one of these layouts, if any.
    needs: tuple[str, ...] = ()
    layouts: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()
    #: Where it is refused: "a script", "Spark", "evaluate". With `but`, for values other than those.
    not_in: tuple[str, ...] = ()
    but: tuple[str, ...] = ()


def option(topic: str, kind: str, help: str, default: Any = None, **more: Any) -> Any:
    default = () if kind in ("COLS", "ITEM") else default
    return field(default=default, metadata={"spec": Spec(topic, kind, help, default, **more)})


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def checked(name: str, spec: Spec, value: Any) -> Any:
    def refuse(needed: str) -> SqlminerError:
        return SqlminerError(f"{flag(name)} must be {needed}, not {value!r}.")

    match spec.kind:
        case "N" | "F":
            return _number(name, spec, value)
        case "FLAG":
            if value not in (True, False):
                raise refuse("true or false")
            return bool(value)
        case "CHOICE":
            if not isinstance(value, str) or value.lower() not in spec.choices:
                raise refuse("one of " + listing(spec.choices))
            return value.lower()
        case "COLS" | "ITEM":
            several = isinstance(value, Iterable) and not isinstance(value, str)
            values = tuple(dict.fromkeys(value)) if several else (value,)
            if spec.kind == "COLS" and not all(isinstance(column, str) for column in values):
                raise refuse("a column name or a list of them")
            return values
        case "COL" if name == "time" and isinstance(value, list | tuple):
            return ",".join(map(str, value))
        case "COL" | "SQL" if not isinstance(value, str):
            raise refuse("text")
        case "TEXT":
            return str(value)
    return value


def whole_number(name: str, value: object, least: int) -> int:
    return int(_number(name, Spec("", "N", "", least=least), value))


def _number(name: str, spec: Spec, value: Any) -> float:
    whole = spec.kind == "N"
    number = math.nan
    if isinstance(value, numbers.Real | Decimal) and not isinstance(value, bool):
        number = math.inf if isinstance(value, int) and abs(value) > 2**62 else float(value)
    inside = spec.least <= number <= min(spec.most, 2**62) and not (
        spec.above and number == spec.least
    )
    if inside and (number.is_integer() or not whole):
        return int(number) if whole else number

    needed = "a whole number" if whole else "a number"
    needed += f" above {spec.least:g}" if spec.above else f" of at least {spec.least:g}"
    most = min(spec.most, 2**62)
    needed += f" and at most {most:g}" if spec.most < math.inf or number > most else ""
    hint = ""
    if spec.most == 1 and 1 < number <= 100:
        hint += f" For {number:g}%, write {number / 100:g}."
    if name == "min_support" and number > 1 and number.is_integer():
        hint += f" For {number:.0f} baskets, use --min-count {number:.0f}."
    if name == "min_count" and 0 < number < 1:
        hint += " For a share of the baskets, use --min-support."
    shown = f"{value:g}" if isinstance(value, float) else repr(value)
    raise SqlminerError(f"{flag(name)} must be {needed}, not {shown}.{hint}")

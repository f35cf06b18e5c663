"""Keeps the steps' text in a dialect between processes, since parsing takes longer than a small run.

Like Python's bytecode, it lives beside the code that made it, and only who may change that can
change it. Where that folder is read-only, each process parses the steps that it uses.
"""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile

import sqlglot

from sqlminer.db.steps import Step

FOLDER = Path(__file__).parent / "__pycache__" / "templates"
_MAKERS = ("render.py", "spark_dialect.py", "steps.py")


def kept(step: Step, variant: object, make: Callable[[], list[str]]) -> list[str]:
    """What `make` gives for this step and variant, from an earlier process if one has made it."""
    try:
        key = repr((_makers(), _with_macros(step), variant))
    except OSError:  # the package is installed without its source
        return make()
    file = FOLDER / hashlib.sha256(key.encode()).hexdigest()
    with suppress(OSError, ValueError):
        return list(json.loads(file.read_bytes()))
    template = make()
    with suppress(OSError):
        FOLDER.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile("w", dir=FOLDER, delete=False) as draft:
            json.dump(template, draft)
        Path(draft.name).chmod(0o644)
        Path(draft.name).replace(file)
    return template


@cache
def _makers() -> str:
    code = b"".join(Path(__file__).with_name(name).read_bytes() for name in _MAKERS)
    return hashlib.sha256(code).hexdigest() + str(sqlglot.__version__)  # type: ignore[attr-defined]


@cache
def _with_macros(step: Step) -> tuple[object, ...]:
    macros = (_with_macros(step.macros[name]) for name in sorted(step.macros))
    return step.name, step.signature, step.text, *macros

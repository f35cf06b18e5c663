"""What a missing cell is. The macro `is_missing` says the same in SQL, from the same patterns."""

import re

from sqlminer.db.steps import Topic

MACROS = Topic("macros")
_MISSING = re.compile(
    "|".join(step.text.strip("'") for step in (MACROS.blank_marks, MACROS.missing_words))
)


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or what programs write for none. Among words, NA may be an item."""
    return bool(_MISSING.fullmatch(cell.strip()))

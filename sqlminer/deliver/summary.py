"""A stored model in words."""

from sqlminer.analyses import description, held_by
from sqlminer.store.stored import Stored


def describe(model: Stored) -> str:
    lines = list(description.what_was_read(model))
    if not model.run.baskets:
        what = "the source and --where" if model.options.where else "the source"
        lines.append(f"There is nothing to mine. Check {what}.")
    else:
        for analysis in held_by(model):
            lines += analysis.summary(model)
    return "\n".join([*lines, *model.run.notes.splitlines()])

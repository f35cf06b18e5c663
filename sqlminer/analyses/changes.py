"""A refresh: the rules that are new, gone or changed since the run before."""

from collections import Counter
from collections.abc import Iterator
from types import SimpleNamespace as Row

from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.counts.rules import count_gone
from sqlminer.db.steps import ANY, Call, Topic
from sqlminer.db.values import Alias, Column
from sqlminer.errors import counted
from sqlminer.records import Previous
from sqlminer.store.stored import Stored
from sqlminer.store.views import View

CHANGES = Topic("model/changes")


def keep(model: Stored) -> Previous:
    """Copy to scratch what the run that replaces this model compares with."""
    db = model.db
    behind = ("_previous_rules", "_recounts", "_previous_run") if model.get("_recounts") else ()
    return Previous(
        rules=db.table(model.bind(CHANGES.previous_rules)) if "rules" in model.views else None,
        counts=db.table(model.bind(CHANGES.previous_counts)),
        ceilings=db.table(model.bind(CHANGES.ceilings)),
        run=db.table(model.bind(CHANGES.previous_run)),
        earlier={
            n: db.table(ANY.everything(source=rows)) for n in behind if (rows := model.get(n))
        },
    )


def count(run: Run, model: Stored) -> Counts:
    previous = run.previous
    assert previous and previous.rules
    if previous.earlier and not model.rows(CHANGES.any_change, previous=previous.rules):
        run.notes.append(
            "Nothing is new, so rule_changes is still that of the last refresh that found a change."
        )
        return previous.earlier
    gone = count_gone(run.db, run.baskets, previous.rules, model["rules"], run.shape)
    recounts = model.bind(
        CHANGES.recounts,
        gone=gone,
        previous=previous.rules,
        counts=previous.counts,
        ceilings=previous.ceilings,
    )
    return {"_previous_rules": previous.rules, "_recounts": recounts, "_previous_run": previous.run}


def run_before(model: Stored) -> Row | None:
    """Models before format 3 do not say."""
    stored = model.get("_previous_run")
    return model.db.row(ANY.everything(source=stored)) if stored else None


def _rule_changes(model: Stored) -> Call:
    """A gone rule's group may be gone too, so this view names its groups itself."""
    now, before = model.db.columns(model["rules"]), model.db.columns(model["_previous_rules"])

    def either(name: str) -> Alias:
        retyped = now[name] != before.get(name)
        return Alias(
            CHANGES.either(now=Column(name, "r"), before=Column(name, "p"), retyped=retyped), name
        )

    return model.bind(CHANGES.rule_changes, either_group=tuple(map(either, model.by)))


def summary(model: Stored) -> Iterator[str]:
    found: Counter[str | None] = Counter()
    for row in model.rows(CHANGES.tally):
        found.update({row.change: row.rules, row.verdict: row.rules})
    listed = ", ".join(f"{found[kind]:,} {kind}" for kind in ("new", "gone", "changed"))
    yield f"Since the run before: {listed}; see the view rule_changes."
    if None not in found:
        yield f"Beyond chance: {counted(found['stronger'], 'rule')} stronger, {found['weaker']:,} weaker."


ANALYSIS = Analysis(
    wanted=lambda run: run.previous and run.previous.rules,
    tables={
        "_previous_rules": "Stored rules of the run before the last refresh.",
        "_previous_run": "Stored date, size and span of that run.",
        "_recounts": "Stored counts of new and gone rules, in the run that lacks them.",
    },
    count_from_model=count,
    views=[
        View(
            "rule_changes",
            _rule_changes,
            "One row per rule that is new, gone or changed since the run before.",
            {
                "change": "new, gone or changed.",
                "previous_count": "The count in the run before.",
                "previous_support": "The support in the run before.",
                "previous_confidence": "The confidence in the run before.",
                "previous_lift": "The lift in the run before.",
                "previous_antecedent_count": "The antecedent's count in the run before.",
                "previous_count_at_most": "For a new rule whose count before is not known, the most that it can have been.",
                "previous_confidence_at_most": "The same for its confidence.",
            },
            exported=True,
        )
    ],
    summary=summary,
)

"""The rules to show a person first."""

from sqlminer.db.duck import DuckDB, Relation
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.deliver.summary import rule_count
from sqlminer.errors import counted
from sqlminer.store import views
from sqlminer.store.stored import Stored

DELIVER = Topic("deliver")
# Past this many rules, judging them all would take longer than mining them did.
_JUDGED = 100_000
ORDER = "leverage DESC, confidence DESC, antecedent ASC, consequent ASC, rule_id ASC"


def shortlist(db: DuckDB, model: Stored) -> tuple[Relation, str]:
    """Key rules, or plain ones if there are none, by leverage; and a line that says which."""
    rules: Rows = model["rules"]
    total, _ = rule_count(model)
    if total > _JUDGED:
        rules = db.table(DELIVER.strongest(rules=rules, size=3, most=_JUDGED // 5))
    key = db.result(views.key_rules(model, rules))
    if not (found := len(key)):
        note = "No rule is significant, so any of these may be chance." if total else ""
        return db.result(ANY.everything(source=rules)).order(ORDER), note
    if total > _JUDGED:
        return key.order(ORDER), "Key rules among the strongest short ones; key_rules has them all."
    note = f"{counted(found, 'key rule')}."
    if total > found:
        note += f" {total - found:,} more are redundant or not significant: see the view rules, or --all."
    return key.order(ORDER), note

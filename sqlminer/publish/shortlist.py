"""The rules to show a person first."""

from sqlminer.db.duck import DuckDB, Relation
from sqlminer.errors import counted
from sqlminer.options import Options
from sqlminer.publish import quality
from sqlminer.publish.writer import ScratchPublisher, Writer

# Past this many rules, judging them all would take longer than mining them did.
_JUDGED = 100_000
ORDER = "leverage DESC, confidence DESC, antecedent, consequent, rule_id"


def shortlist(db: DuckDB, options: Options) -> tuple[Relation, str]:
    """Key rules, or plain ones if there are none, by leverage; and a line that says which."""
    rules = db.names["rules"]
    total = db.row("model/count_rows", source=rules).row_count
    with db.scratch():
        if total > _JUDGED:
            rules = db.table("views/strongest", "rules", most=_JUDGED // 5)
            quality.write_key_rules(Writer(db, ScratchPublisher(db)), options)
        key = db.result("sources/everything", source=db.names["key_rules"])
        found = len(key)
        if not found:
            note = "No rule is significant, so any of these may be chance." if total else ""
            return db.result("sources/everything", source=rules).order(ORDER), note
    if total > _JUDGED:
        return key.order(ORDER), "Key rules among the strongest short ones; key_rules has them all."
    note = f"{counted(found, 'key rule')}."
    if total > found:
        note += f" {total - found:,} more are redundant or not significant: see the view rules, or --all."
    return key.order(ORDER), note

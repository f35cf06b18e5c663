"""The views that judge rules: their measures, and the few that are worth reading."""

from sqlminer.db.templates import Table, fragment
from sqlminer.options import Options
from sqlminer.publish.writer import Writer

KEYS = {
    "key": fragment("views/key_of_rule", part=1),
    "consequent_code": fragment("views/key_of_rule", part=2),
}


def write_rule_measures(write: Writer, options: Options) -> None:
    rules = write.db.names["rules"]
    write(
        "VIEW",
        "rule_measures",
        "views/rule_measures",
        tested=write.inline("views/tested", candidates=rules, significance=options.significance),
        sub_rules=write.inline("views/sub_rules", candidates=rules, **KEYS),
    )


def write_key_rules(write: Writer, options: Options) -> None:
    rules, level = write.db.names["rules"], options.significance
    write(
        "VIEW",
        "key_rules",
        "views/key_rules",
        nearest_sub_rules=write.inline("views/sub_rules", candidates=rules, nearest=True, **KEYS),
        tested=write.inline("views/tested", candidates=Table(("promising",)), significance=level),
        sub_rules=write.inline("views/sub_rules", candidates=Table(("significant",)), **KEYS),
    )

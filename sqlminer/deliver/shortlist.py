"""What to show a person first."""

from types import SimpleNamespace as Row
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from sqlminer.analyses import families, held_by
from sqlminer.analyses.rules import rule_count
from sqlminer.db.duck import DuckDB, Relation
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.errors import counted
from sqlminer.store.stored import Stored

DELIVER, QUALITY = Topic("deliver"), Topic("model/quality")
# Past this many rules, judging them all would take longer than mining them did.
_MOST_TESTED = 100_000
#: The columns of the terminal that the first screen fits.
WIDTH = 100
_FAMILIES = 5
ORDER = "leverage DESC, confidence DESC, antecedent ASC, consequent ASC, rule_id ASC"


class Screen(NamedTuple):
    view: str
    rows: Relation
    #: A few words on what the rows are.
    note: str
    #: If not empty, the only columns to show.
    columns: tuple[str, ...] = ()


def first_screen(db: DuckDB, model: Stored) -> Screen:
    notes = []
    for lead in filter(None, (analysis.lead(model) for analysis in held_by(model))):
        if lead.rows:
            return Screen(lead.view, db.relation(lead.rows), lead.note, lead.columns)
        notes.append(lead.note)
    usual = _findings_or_rules(db, model)
    return usual._replace(note="\n\n".join(filter(None, [*notes, usual.note])))


def _findings_or_rules(db: DuckDB, model: Stored) -> Screen:
    has_findings = "findings" in model.views
    if has_findings and (note := about_findings(model)):
        return Screen(
            "findings",
            db.relation(model.bind(DELIVER.best_findings)),
            note,
            columns_of_findings(model),
        )
    if model.main_view != "rules" or model.shape.by_value:
        note = f"Itemsets, by {'value' if model.shape.by_value else 'count'}, those of several items first."
        return Screen("itemsets", db.relation(model.bind(DELIVER.best_itemsets)), note)
    view, rules, (total, _) = "rules", model["rules"], rule_count(model)
    if total > _MOST_TESTED:
        rules = db.table(DELIVER.strongest(rules=rules, size=3, most=_MOST_TESTED // 5))
    nothing = nothing_stands_out(model) if has_findings and total else ""
    if model.options.layout == "weblog":
        view, rows = "complex_rules", db.relation(model.bind(DELIVER.ranked_pages))
        note = nothing and f"{nothing} These are the pages to recommend."
    elif has_findings or "key_rules" not in model.views:
        rows = db.result(DELIVER.one_per_itemset(rules=rules)).order(ORDER)
        note = nothing and f"{nothing} These are the plain rules, one per itemset."
    else:
        rows, note = _key_rules(db, model, rules, total)
    if model.shape.has_findings and not has_findings:
        note += " This model is from before findings; `sqlminer refresh` adds them."
    return Screen(view, rows, note.strip())


def columns_of_findings(model: Stored) -> tuple[str, ...]:
    """As many as leave room for two labels."""
    has_money = model.shape.valued and "families" in model.views
    figures = (
        ("adjusted_lift", "confidence", "excess_value")
        if has_money
        else ("expected", "adjusted_lift", "confidence")
    )
    return (*model.by, "rank", "item_label", "partner_label", "count", *figures)


def about_findings(model: Stored) -> str:
    """The best families and the best finding in words, if there are any."""
    if not (rows := model.rows(DELIVER.first_finding)):
        return ""
    best, basket = rows[0], "visit" if model.options.layout == "weblog" else "basket"
    return (
        f"{_about_families(model, basket)}"
        f"{counted(best.findings, 'finding')}: pairs that meet more often than {explained_by(model)} would explain.\n"
        f"The first{model.in_group(best)}: {best.item_label} and {best.partner_label} are together in {counted(best.count, basket)}, "
        f"{best.adjusted_lift:.1f} times the {best.expected:,.1f} expected.\n"
        f"{best.confidence:.0%} of the {basket}s with {best.item_label} have {best.partner_label}, and {best.missed_baskets:,} missed it."
    )


def _about_families(model: Stored, basket: str) -> str:
    if not (best := families.best(model, _FAMILIES)):
        return ""
    total, valued = best[0].total, model.shape.valued
    figures = [f"{family.value if valued else family.excess:,.0f}" for family in best]
    room = WIDTH - len("1  ") - len("  ") - max(map(len, figures))
    names = [_members(model, family, room) for family in best]
    width, digits = max(map(cell_len, names)), max(map(len, figures))
    lines = (
        f"{at}  {name}{' ' * (width - cell_len(name))}  {figure:>{digits}}\n"
        for at, (name, figure) in enumerate(zip(names, figures, strict=True), 1)
    )
    return (
        f"{total:,} {'family' if total == 1 else 'families'} of {'pages' if basket == 'visit' else 'items'} that go together"
        f"{'. The best' if total > len(best) else ''}, with {'their value' if valued else f'their {basket}s beyond chance'}:\n"
        f"{''.join(lines)}\n"
    )


def _members(model: Stored, family: Row, room: int) -> str:
    """As many as fit."""
    group = model.in_group(family).removeprefix(", ")
    labels = [" ".join(member["label"].split()) for member in family.listed[:room]]
    for shown in range(len(labels), 0, -1):
        more = f" and {family.size - shown:,} more" if shown < family.size else ""
        text = f"{group and f'{group}: '}{', '.join(labels[:shown])}"
        if cell_len(text + more) <= room:
            return text + more
    return f"{set_cell_size(text, room - len(more) - 1)}…{more}"


def explained_by(model: Stored) -> str:
    size = "the length of visits" if model.options.layout == "weblog" else "basket size"
    return f"{size} and the season" if model.shape.timed else size


def nothing_stands_out(model: Stored) -> str:
    across = f", across {model.options.across}," if model.options.across else ""
    narrowed = model.options.given().keys() & {"min_confidence", "min_lift", "min_customers"}
    among = ", among the rules that pass the thresholds" if narrowed else ""
    return f"Nothing stands out{across} beyond {explained_by(model)}{among}."


def _key_rules(db: DuckDB, model: Stored, rules: Rows, total: int) -> tuple[Relation, str]:
    key = db.result(model.bind(QUALITY.key_rules, rules=rules))
    if not (found := len(key)):
        note = "No rule is significant, so any of these may be chance." if total else ""
        return db.result(ANY.everything(source=rules)).order(ORDER), note
    if total > _MOST_TESTED:
        return key.order(ORDER), "Key rules among the strongest short ones; key_rules has them all."
    note = f"{counted(found, 'key rule')}."
    if total > found:
        note += f" {total - found:,} more are redundant or not significant: see the view rules, or --all."
    return key.order(ORDER), note

"""A stored model in words."""

from collections.abc import Iterator
from types import SimpleNamespace as Row

from sqlminer import store
from sqlminer.db.steps import Topic
from sqlminer.errors import counted
from sqlminer.options import Options
from sqlminer.store.stored import Stored

DELIVER = Topic("deliver")
# A verdict for each rule in each group: past this many, counting them would keep the user waiting.
_MOST_COMPARISONS = 1_000_000


def describe(model: Stored) -> str:
    lines, run = list(_input(model)), model.run
    if not run.baskets:
        lines.append(
            f"There is nothing to mine. Check the source{' and --where' if model.options.where else ''}."
        )
    else:
        lines += (
            *_itemsets(model),
            f"Engine: {run.engine}; {run.engine_reason}.",
            *_rules(model),
            *_more(model),
        )
    return "\n".join([*lines, *getattr(run, "notes", "").splitlines()])


def rule_count(model: Stored) -> tuple[int, bool]:
    """The number of rules, and whether it is exact. Wide consequents can make too many to count."""
    if (
        model.shape.wide_consequents
        and (splits := store.tables.splits(model)) > store.tables.MANY_RULES
    ):
        return splits, False
    return model.db.count(model["rules"]), True


def in_group(model: Stored, row: Row) -> str:
    values = ((name, getattr(row, name)) for name in model.by)
    return "".join(f", in {name} {'NULL' if value is None else value}" for name, value in values)


def _input(model: Stored) -> Iterator[str]:
    run, options = model.run, model.options
    found = f"{counted(run.baskets, 'basket')}, {counted(run.items, 'item')}"
    unit = "line" if options.layout == "weblog" else "row"
    if unit == "line":
        kept = run.rows_read - run.rows_skipped
        found = f"kept {kept:,}, in {counted(run.baskets, 'visit')} to {counted(run.items, 'page')}"
    yield f"Read {counted(run.rows_read, unit)}: {found}."
    if run.rows_skipped:
        reasons = ", ".join(
            sorted(f"{row.reason} {row.row_count:,}" for row in store.skipped(model))
        )
        yield f"Skipped {counted(run.rows_skipped, unit)}: {reasons}."
    if twins := model.db.rows(DELIVER.case_twins(items=model["items"])):
        yield (
            f"Some items differ only by case, such as {twins[0].one!r} and {twins[0].other!r} "
            f"({twins[0].sets:,} in all). --fold-case merges them."
        )
    if timeless := getattr(run, "baskets_without_time", 0):
        fate = "left out" if options.lifespan else "mined, but in no period"
        yield f"{counted(timeless, 'basket')} without a time: {fate}."


def _itemsets(model: Stored) -> Iterator[str]:
    run, options = model.run, model.options
    threshold = _threshold(run, options)
    if options.by:
        threshold += f" or more, in {counted(model.db.count(model['groups']), 'group')} (see the view groups)"
    if top := options.top_k:
        threshold += f", chosen for the top {top:,} of two or more items"
    yield f"Found {counted(run.itemsets, f'{options.keep} itemset'.removeprefix('all '))} at {threshold}."
    if top and store.stopped_above_ties(model):
        yield f"Ties would have given over {10 * top:,}, so the next higher support was taken."
    if options.lifespan and run.min_support:
        yield f"Plain support would have missed {store.missed_by_plain_support(model):,} of them."


def _threshold(run: Row, options: Options) -> str:
    if options.item_supports is not None or options.relative_support is not None:
        return "a support per item"
    if options.by_value:
        value = f"value {run.min_value:,.2f} and " if run.min_value else ""
        return f"{value}count {run.min_count:,}"
    if not (options.lifespan or options.weighted):
        return f"support {run.min_support:.4g} ({counted(run.min_count, 'basket')})"
    name, cut = (
        ("lifespan", run.min_support)
        if options.lifespan
        else ("weighted", run.min_weighted_support)
    )
    parts = [f"{name} support {cut:.4g}"] if cut else []
    parts += [f"count {run.min_count:,}"] if run.min_count > 1 or not parts else []
    return " and ".join(parts)


def _rules(model: Stored) -> Iterator[str]:
    if model.main_view != "rules":
        return
    db, options, (rules, exact) = model.db, model.options, rule_count(model)
    lift = f" and lift {options.min_lift:g}" if options.min_lift else ""
    yield f"{'' if exact else 'Up to '}{counted(rules, 'rule')} at confidence {options.min_confidence:g}{lift}."
    if "rule_changes" in model.views:
        changes = {
            row.change: row.rules
            for row in db.rows(DELIVER.changes(rule_changes=model["rule_changes"]))
        }
        listed = ", ".join(
            f"{changes.get(kind, 0):,} {kind}" for kind in ("new", "gone", "changed")
        )
        yield f"Since the run before: {listed}; see the view rule_changes."
        if "verdict" in db.columns(model["rule_changes"]):
            yield f"Beyond chance: {_verdicts(model, 'rule_changes')}."
    if "group_differences" in model.views:
        if min(options.compare, rules) * db.count(model["groups"]) <= _MOST_COMPARISONS:
            yield f"Against the other groups: {_verdicts(model, 'group_differences')}; see the view group_differences."
        else:
            yield "The view group_differences sets each group against the others."
    if options.negative:
        yield f"{counted(db.count(model['negative_rules']), 'negative rule')}, in the view negative_rules."
    if not rules and options.max_size != 1:
        yield _why_no_rule(model)


def _more(model: Stored) -> Iterator[str]:
    db, options = model.db, model.options
    if options.within:
        yield _next_purchases(model)
    if options.partners:
        yield f"{counted(db.count(model['partners']), 'weight')} for recommending, in the view partners."


def _next_purchases(model: Stored) -> str:
    for best in model.db.rows(DELIVER.first_next_rule(next_rules=model["next_rules"])):
        rules = f"{counted(best.rules, 'next-purchase rule')}, in the view next_rules."
        if best.count <= best.expected * (1 + 1e-9):
            return f"{rules} Customers' own habits explain them all."
        return (
            f"{rules} Most beyond habit{in_group(model, best)}: {best.partner_label} follows "
            f"{best.item_label} {best.count:,} times, not {best.expected:,.1f}."
        )
    return "No next purchase reaches the thresholds."


def _verdicts(model: Stored, view: str) -> str:
    found = {row.verdict: row.rules for row in model.db.rows(DELIVER.verdicts(rules=model[view]))}
    return (
        f"{counted(found.get('stronger', 0), 'rule')} stronger, {found.get('weaker', 0):,} weaker"
    )


def _why_no_rule(model: Stored) -> str:
    options = model.options
    if store.tables.splits(model):
        return "Lower the rule thresholds, or look at the view all_rules."
    if options.top_k and (
        store.stopped_above_ties(model) or "Set aside" in getattr(model.run, "notes", "")
    ):
        return "The best itemsets are too many, and all tie. Give --max-size, or a --min-support."
    if options.lifespan:
        return "No two items reach the threshold in a window as long as --min-duration. Lower that, or the threshold."
    if options.require or options.consequent or options.exclude:
        return "No two of the items asked for reach the threshold together."
    if options.top_k and options.by_value:
        return "No two items are worth anything together."
    if options.top_k and not options.min_support:
        return (
            "No items occur together twice."
            + " Check that the basket column is the right one." * bool(options.basket)
        )
    return (
        "No two items reach that threshold together. Lower it, or leave it out to have one chosen."
    )

"""Families: the items that findings tie together."""

from itertools import count as rounds
from types import SimpleNamespace as Row

from sqlminer.analyses import findings
from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.db.steps import ANY, Topic
from sqlminer.db.values import Table
from sqlminer.store.stored import Stored
from sqlminer.store.views import View

FAMILIES = Topic("model/families")
# A script has no loop. These follow 512 links, where real data has chains of 5.
_WRITTEN_ROUNDS = 3


def partners(run: Run) -> Table:
    return run.db.table(FAMILIES.partners(found=run.once(findings.find).pairs))


def count(run: Run) -> Counts:
    db = run.db
    links = db.table(FAMILIES.links(partners=run.once(partners)))
    for done in rounds(1):
        links = db.table(FAMILIES.followed(links=links))
        unsettled = FAMILIES.unsettled(links=links)
        seen = db.peek(ANY.count_rows(source=unsettled))
        if seen and not seen.row_count:
            break
        if not seen and done == _WRITTEN_ROUNDS:
            db.check(
                unsettled, "{examples} items are too far from their family's core for a script."
            )
            break
    values, item_counts = run.once(findings.values), run.baskets.item_counts
    ancestors, clashes = run.baskets.ancestors, run.baskets.clashes
    covered = ancestors and FAMILIES.covered(links=links, ancestors=ancestors, clashes=clashes)
    members = FAMILIES.members(
        run.shape, links=links, item_counts=item_counts, values=values, covered=covered
    )
    return {"_family_members": members}


def best(model: Stored, most: int) -> list[Row]:
    """Rows of the view, with the `total` number of families, and each one's `listed` members."""
    if "families" not in model.views:
        return []
    rows = model.rows(FAMILIES.best, rows=model.with_group(model["families"]), most=most)
    return [
        Row(**vars(row) | {"total": vars(row)["all families"], "listed": vars(row)["its members"]})
        for row in rows
    ]


ANALYSIS = Analysis(
    wanted=lambda run: run.shape.has_findings,
    tables={"_family_members": "Stored family of each item that has a finding."},
    count=count,
    views=[
        View(
            "families",
            FAMILIES.families,
            "One row per set of items that are tied together by their strongest findings.",
            {
                "rank": "The family's place by excess, in its group; 1 is best.",
                "name": "The label of its most common member.",
                "members": "Its members' labels, the most common first.",
                "excess": "The sum, over its members, of count - expected with their strongest partner.",
                "value": "What all its members' lines were worth.",
            },
            order="rank ASC, excess DESC, family_id ASC",
            details=("family_id", "group_id", "name", "items"),
            exported=True,
        ),
        View(
            "family_items",
            FAMILIES.family_items,
            "One row per member of a family.",
            {"count": "Baskets that hold the item."},
            order="family_id ASC, count DESC, item_id ASC",
            exported=True,
        ),
    ],
)

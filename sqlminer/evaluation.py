"""Mines most baskets, and asks how often each ranking foresees an item of the others."""

from collections.abc import Sequence
from dataclasses import replace

from sqlminer import counts, pipeline, sources, store
from sqlminer.db.duck import DuckDB, Relation
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.errors import SqlminerError, log
from sqlminer.options import Options
from sqlminer.records import Shape
from sqlminer.store import views
from sqlminer.store.stored import Stored, Writer

EVALUATE = Topic("evaluate")


def evaluate(
    db: DuckDB, source: object, options: Options, k: int, holdout: int, alphas: Sequence[float]
) -> Relation:
    options.refuse_for("evaluate")
    if not options.top_k:
        options = replace(options, max_size=2)  # every ranking is made from pairs
    shape, write = Shape.of(options), Writer(db)
    lines = sources.read(db, source, options, shape, "evaluate")
    split = db.table(EVALUATE.split(lines=lines.table, n=holdout))
    questions = db.table(
        EVALUATE.questions(held_out=EVALUATE.part(lines=lines.table, split=split, held_out=True))
    )
    if not questions.rows:
        raise SqlminerError("No held-out basket has two items. There is too little to evaluate.")
    rest = db.table(EVALUATE.part(lines=lines.table, split=split, held_out=False))
    db.drop(lines.table)
    baskets, found = pipeline.find(db, replace(lines, table=rest), options, shape)
    model = store.write_model(
        write,
        Stored(db, options, (), {}),
        baskets,
        found,
        counts.count(db, baskets, found, lines.clock, options, replace(shape, judged=False)),
    )
    model = write.table(model, "pairs", model["pairs"])

    def score(
        name: str, ranking: Rows, norm: str | None = None, alpha: float | None = None
    ) -> Table:
        log.info("Evaluating %s", name)
        return db.table(
            EVALUATE.hits(
                questions=questions, ranking=ranking, name=name, norm=norm, share=alpha, k=k
            )
        )

    hits = [
        score("most popular", EVALUATE.popular(questions=questions, items=model["items"], k=k)),
        score(
            "all pairs, no threshold",
            EVALUATE.all_pairs(occurrences=baskets.occurrences.table, items=baskets.items),
        ),
        score("direct", model["pairs"]),
    ]
    for norm in ("mean", "max"):
        tuned = views.write_indirect(
            write, replace(model, options=replace(options, indirect_norm=norm))
        )
        indirect = db.table(ANY.everything(source=tuned["indirect_rules"]))
        hits += [
            score("complex", views.complex_rules(tuned, indirect, alpha), norm, alpha)
            for alpha in alphas
        ]
    return db.result(EVALUATE.report(hits=db.union(hits)))

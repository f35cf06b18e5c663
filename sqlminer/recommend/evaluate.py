"""Mines most baskets, and asks how often each ranking foresees an item of the others."""

from collections.abc import Sequence
from dataclasses import replace

from sqlminer import pipeline
from sqlminer.db.duck import DuckDB, Relation
from sqlminer.db.templates import Column, Table, fragment
from sqlminer.errors import SqlminerError, log
from sqlminer.options import Options
from sqlminer.publish import indirect, schema
from sqlminer.publish.writer import ScratchPublisher, Writer
from sqlminer.specs import flag

_NOT_FOR_EVALUATE = ("by", "hierarchy", "negative", "period", "value", "alpha", "indirect_norm")


def evaluate(
    db: DuckDB, source: object, options: Options, k: int, holdout: int, alphas: Sequence[float]
) -> Relation:
    for name in options.given().keys() & _NOT_FOR_EVALUATE:
        raise SqlminerError(f"evaluate does not take {flag(name)}.")
    if not options.top_k:
        options = replace(options, max_size=2)  # every ranking is made from pairs
    pipeline.read(db, source, options)
    lines = db.names["lines"]
    db.table("recommend/split", n=holdout, code=fragment("prepare/code", text=Column("text")))
    held_out = db.view("recommend/part", held_out=True)
    if not db.table("recommend/questions", held_out=held_out).rows:
        raise SqlminerError("No held-out basket has two items. There is too little to evaluate.")
    db.table("recommend/part", "lines", held_out=False)
    db.drop(held_out, lines)
    write = Writer(db, ScratchPublisher(db))
    schema.write_model(write, options, pipeline.search(db, source, options))

    def score(
        name: str, ranking: Table, norm: str | None = None, alpha: float | None = None
    ) -> Table:
        log.info("Evaluating %s", name)
        return db.table("recommend/hits", name=name, ranking=ranking, norm=norm, share=alpha, k=k)

    hits = [
        score("most popular", db.view("recommend/popular", k=k)),
        score("all pairs, no threshold", db.view("recommend/all_pairs")),
        score("direct", db.table("views/pairs")),
    ]
    for norm in ("mean", "max"):
        indirect.write_views(write, replace(options, indirect_norm=norm))
        db.table("views/indirect_rules")
        hits += [score("complex", db.view("views/complex_rules", alpha=a), norm, a) for a in alphas]
    db.union("hits", hits)
    return db.result("recommend/report")

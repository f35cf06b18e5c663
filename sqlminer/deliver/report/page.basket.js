// What to suggest for some products. Partners' weights add up; of rules, the best one counts.
function suggestionsFor(ids, view) {
  const scored = new Map(), excluded = [...ids, ...view.without];
  const applying = (name) => list(name).filter((row) => row.then.length === 1 && ids.includes(row.if[0]) && row.if.every((id) => ids.includes(id))
    && !excluded.includes(row.then[0]) && (!view.group || row.group === view.group.id));
  const note = (row, strength, change) => {
    const key = `${row.group} ${row.then}`, own = scored.get(key) ?? scored.set(key, { then: row.then, group: row.group, strength: -Infinity }).get(key);
    change(own);
    if (strength > own.strength) Object.assign(own, { strength, if: row.if });
  };
  if (has("partners")) {
    for (const row of applying("partners")) note(row, row.weight, (own) => (own.score = (own.score ?? 0) + row.weight));
  } else {
    const direct = has("indirect") ? about.alpha : 1;
    for (const row of applying("rules")) note(row, direct * row.count / row.of, (own) => (own.direct = Math.max(own.direct ?? 0, row.count / row.of)));
    for (const row of applying("indirect")) note(row, (1 - direct) * row.confidence, (own) => (own.indirect = Math.max(own.indirect ?? 0, row.confidence)));
    for (const own of scored.values()) own.score = direct * (own.direct ?? 0) + (1 - direct) * (own.indirect ?? 0);
  }
  return [...scored.values()].filter((own) => own.score > 0).sort((a, b) => b.score - a.score || a.then[0] - b.then[0]);
}

function suggestionsCut(ids) {
  const cut = about.cuts[["partners", "indirect", "rules"].find(has)];
  if (cut && ids.some((id) => cut.byItem[id])) return "The page has room only for the strongest links, so a weak suggestion may be missing or a little off.";
  const isRare = has("indirect") && ids.some((id) => list("items").indexOf(items.get(id)) >= about.mostPages);
  return isRare ? `Indirect links are worked out only for the ${number(about.mostPages)} most visited pages.` : "";
}

function suggestionColumns() {
  const score = has("partners")
    ? `How strongly the ${product}s speak for it; each adds its own part. It is no share: only the order matters.`
    : `“Direct” times ${about.alpha}, plus “Indirect” times ${Number((1 - about.alpha).toFixed(6))}. Use it to rank.`;
  return [
    side("Recommend", "then", `The ${product} to suggest.`), side("Mainly because of", "if", "What speaks most for it."), COLUMNS.where,
    (has("partners") || has("indirect")) && figure("Score", "score", score, (value) => number(value, 3)),
    figure(has("indirect") ? "Direct" : "Share", "direct", `Of the ${basket}s with that reason, the part that also have it. It is empty where that is too rare to be a rule.`, percent),
    figure("Indirect", "indirect", `The same by way of a third ${product}: the two each go with it.`, percent),
  ];
}

function showBasket(view) {
  const rows = suggestionsFor(view.basket, view), others = (id) => codesOf(view.basket.filter((own) => own !== id));
  sections.basket.show({
    title: `What to recommend for this ${basket}`, noun: "suggestion", first: 5, rows, columns: suggestionColumns(), cut: suggestionsCut(view.basket),
    intro: `It has ${names(view.basket, " and ")}. ${rows.length ? "" : `No ${product} is linked to that often enough to suggest. `}Search for another ${product} to add it.`,
    actions: view.basket.map((id) => button(`Take out ${items.get(id).label}`, () => go({ basket: others(id) }))),
  });
}

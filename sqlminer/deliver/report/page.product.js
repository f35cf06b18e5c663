// The page of one product, and of one family.
const canSuggest = has("rules") || has("partners");

function factsOf(item, view) {
  const stock = stockOf(item.id, view.group?.id), place = list("items").findIndex((other) => other.count === item.count) + 1;
  const [count, of] = view.group ? [stock[0]?.count ?? 0, view.group.baskets] : [item.count, about.now.baskets];
  const [own] = stock, isWhole = stock.length === 1 && (view.group || !groups.size);
  return [
    item.code !== item.label && `Code ${item.code}.`,
    view.group && !own && about.cuts.stock?.byItem[item.id]
      ? `It is rare or absent in ${view.group.name}; the page has no room for its figures there.`
      : `It is in ${counted(count, basket)}${view.group ? ` in ${view.group.name}` : ""}, ${percent(count / of)} of all.`,
    !view.group && `Of ${counted(items.size, product)}, it is number ${number(place)} by that count.`,
    isWhole && own.value != null && `It brought in ${number(own.value)}.`,
    isWhole && own.from != null && `It was first seen${view.group ? " there" : ""} on ${day(own.from)}, and last on ${day(own.to)}.`,
    ...about.facts.map((name, at) => item.facts[at] != null && `${capital(name)}: ${item.facts[at]}.`),
  ].filter(Boolean).join(" ");
}

function whyNothing(item, view, shown) {
  if (shown.includes("findings") || about.cuts.findings?.byItem[item.id]) return "";
  const count = view.group ? stockOf(item.id, view.group.id)[0]?.count ?? 0 : item.count, least = view.group?.least ?? about.minCount;
  const floor = Math.min(about.floor ?? Infinity, least ?? Infinity), hasRules = shown.includes("rules") || about.cuts.rules?.byItem[item.id];
  if (!hasRules && floor < Infinity && count < floor) return `That is too few to say what goes with it: a pair is looked at only if it is in ${counted(floor, basket)} or more.`;
  if (view.without.length) return "";
  if (about.isNarrow) return `This run asked only about some ${product}s, so it may not have looked at what goes with this one.`;
  const standing = has("findings") ? `No ${product}${about.across ? ` of another ${about.across}` : ""} goes with it clearly more often than ${about.explainedBy} would explain.` : "";
  if (hasRules || !has("rules")) return standing;
  const common = least && about.minCount ? `in ${counted(least, basket)} or more, and in` : "often enough, and in";
  return `${standing} It is in no rule: no ${product} is with it ${common} ${percent(about.minConfidence)} of the ${basket}s of either.`;
}

function showProduct(view, shown) {
  const { item } = view, toggled = (ids) => codesOf(ids.includes(item.id) ? ids.filter((id) => id !== item.id) : [...ids, item.id]);
  const isIn = view.basket.includes(item.id), isOut = view.without.includes(item.id);
  sections.product.show({
    title: item.label, intro: `${factsOf(item, view)} ${whyNothing(item, view, shown)}`,
    actions: [
      canSuggest && !isIn && button(`Put it in the ${basket}`, () => go({ basket: toggled(view.basket) }, { focus: "basket" })),
      button(isOut ? "Put it back in the lists" : "Leave it out of all lists", () => go({ ...afresh(), without: toggled(view.without) })),
    ].filter(Boolean),
  });
  if (groups.size) {
    sections.stock.show({
      title: "Where it is found", noun: "place", rows: stockOf(item.id), isChosen: (row) => row.group === view.group?.id, cut: cutOf("stock", view, "place"),
      columns: [COLUMNS.where, ...stockColumns()],
    });
  }
  if (list("trends").some((row) => sameItems(row.if, [item.id])) || about.cuts.trends?.byItem[item.id]) showTrend(sections.trend, "Its trend", [item.id], view);
  const rows = has("partners") || has("indirect") ? suggestionsFor([item.id], view) : [];
  if (rows.length) {
    const columns = suggestionColumns().filter((column) => column?.title !== "Mainly because of");
    sections.suggestions.show({ title: "What to recommend with it", noun: "suggestion", first: 5, rows, columns, cut: suggestionsCut([item.id]) });
  }
}

const stockColumns = () => [
  figure(Baskets, "count", `How many ${basket}s have it.`),
  figure("Share of all", (row) => row.count / (groups.get(row.group) ?? about.now).baskets, `The part of all ${basket}s that have it.`, percent),
  figure("Sales", "value", "The money that it brought in. It is empty where it is too rare to have been added up."),
  figure("First seen", "from", `The first ${basket} that has it, or the date that you gave.`, day), figure("Last seen", "to", "Likewise, the last.", day),
];

function showFamily(view) {
  const { family } = view, ids = byCount(family.if), place = groups.get(family.group);
  const rows = ids.map((id) => stockOf(id, family.group)[0] ?? { if: [id], group: family.group });
  sections.family.show({
    title: `The family of ${items.get(ids[0]).label}`, noun: "member", first: 100, rows,
    intro: `${counted(ids.length, product)}${place ? ` in ${place.name}` : ""}.${family.value == null ? "" : ` They brought in ${number(family.value)} in all.`}`,
    columns: [side(capital(product), "if", "A member of the family."), ...stockColumns()],
  });
}

// Finding products by name or code, and the rows that a view keeps.
const tidy = (text) => text.trim().replace(/\s+/g, " ");
const searchTexts = remembered(() => list("items").map((item) => tidy(`${item.label} ${item.code}`).toLowerCase()));
const plainLabel = (item) => (item.label.endsWith(` (${item.code})`) ? item.label.slice(0, -item.code.length - 3) : item.label);
// What the page puts between products.
const BETWEEN = /\s*(?:→|->|=>)\s*|\s\+\s|,\s/;
const termsOf = (text) => text.toLowerCase().split(BETWEEN).flatMap((part) => part.split(/\s+/)).filter(Boolean);

// The products whose code or name is just this, the closest first.
function named(text) {
  const exact = tidy(text), loose = exact.toLowerCase();
  const candidates = list("items").filter((_, at) => searchTexts()[at].includes(loose));
  const tests = [
    (item) => item.code === text,
    (item) => item.label === text,
    (item) => tidy(item.code) === exact,
    (item) => tidy(item.label) === exact,
    (item) => [item.code, item.label, plainLabel(item)].some((own) => tidy(own).toLowerCase() === loose),
  ];
  return [...new Set(tests.flatMap((test) => candidates.filter(test)))];
}

function searchFor(text) {
  const terms = termsOf(text), exact = terms.length ? named(text) : [];
  const having = terms.map((term) => new Set(list("items").filter((_, at) => searchTexts()[at].includes(term)).map((item) => item.id)));
  const whole = terms.length ? list("items").filter((item) => having.every((ids) => ids.has(item.id))) : [];
  return {
    terms,
    matches: [...new Set([...exact, ...whole])],
    // Each word may be in another of a row's products, as when a pair is typed.
    fits: (row) => having.every((ids) => row.if.some((id) => ids.has(id)) || row.then.some((id) => ids.has(id))),
  };
}

const holds = (row, id) => row.if.includes(id) || row.then.includes(id);

function rowsOf(name, view) {
  const { group, item, family, without, found } = view;
  return list(name).filter((row) => (!group || row.group === group.id)
    && (!item || holds(row, item.id))
    && (!family || (row.group === family.group && row.if.every((id) => family.if.includes(id)) && row.then.every((id) => family.if.includes(id))))
    && !without.some((id) => id !== item?.id && holds(row, id))
    && found.fits(row));
}

// What there was no room for, in words.
function cutOf(name, view, noun) {
  const cut = about.cuts[name];
  if (!cut) return "";
  if (!view.item) return `The page has room for ${number(list(name).length)} of the model's ${counted(cut.total, ...[noun].flat())}.`;
  const more = cut.byItem[view.item.id];
  return more ? `The model has ${number(more)} more with this ${product}, which the page has no room for.` : "";
}

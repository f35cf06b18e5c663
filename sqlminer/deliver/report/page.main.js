// Draws the view that the address asks for, and wires up the controls.
const MOST_MATCHES = 8;

function draw() {
  const view = currentView(), focused = document.activeElement?.id, { scrollY: top } = window;
  view.found = searchFor(view.search);
  view.isNarrowed = Boolean(view.item || view.family || view.found.terms.length);
  if (byId("search").value !== view.search) byId("search").value = view.search;
  byId("group").value = view.group?.id ?? "";
  Section.narrowedTo = [view.item?.label, view.family && items.get(byCount(view.family.if)[0]).label, view.group?.name, view.found.terms.length && `“${view.search}”`].filter(Boolean);

  for (const { id } of Object.values(sections)) byId(id).hidden = true;
  const shown = showLists(view);
  if (view.item) showProduct(view, shown);
  if (view.family) showFamily(view);
  if (view.basket.length) showBasket(view);
  if (view.rule) showComparison(view);
  drawHeader(view, shown);

  // Hiding and redrawing loses the reader's place.
  if (focused) byId(focused)?.focus({ preventScroll: true });
  scrollTo(0, top);
}

function drawHeader(view, shown) {
  const printed = Section.printing && [
    Section.narrowedTo.length && ` Narrowed to ${Section.narrowedTo.join(" and ")}.`, view.without.length && ` Without ${names(view.without, " and ")}.`,
  ].filter(Boolean).join("");
  byId("about").textContent = `${covered(about.now)}; ${counted(items.size, product)}.${printed || ""}`;

  const { matches, terms } = view.found, more = matches.length - MOST_MATCHES;
  byId("matches").replaceChildren(...matches.slice(0, MOST_MATCHES).map((item) => itemLink(item.id)));
  if (more > 0) byId("matches").append(`and ${number(more)} more; type more of the name.`);
  if (terms.length && !matches.length && !shown.length) byId("matches").append(`No ${product} has that name or code.`);

  const others = (id) => codesOf(view.without.filter((own) => own !== id));
  byId("narrowed").replaceChildren(
    ...(view.isNarrowed || view.rule ? [button("Show everything again", () => go(afresh()), { id: "everything" })] : []),
    ...view.without.map((id) => button(`Left out: ${items.get(id).label}. Put it back`, () => go({ without: others(id) }))),
  );
  const visible = Object.values(sections).filter(({ id }) => !byId(id).hidden);
  byId("questions").replaceChildren(...(visible.length > 2 ? visible : []).map(({ id, name }) => link(name, () => reveal(id))));
}

function openSearch() {
  const [first] = searchFor(byId("search").value).matches, section = document.querySelector("section:not([hidden], #basket)");
  if (first) openItem(first.id);
  else if (section) reveal(section.id);
}

byId("search").placeholder = byId("search").ariaLabel = `Find a ${product}, by name or code`;
byId("search").oninput = ({ target }) => {
  go({ ...afresh(), search: target.value }, { replace: address().has("search") });
  scrollTo(0, 0);
};
byId("search").onkeydown = (event) => {
  if (event.key === "Enter" && !event.isComposing) openSearch();
};
byId("group").hidden = !groups.size;
for (const { id, name } of groups.values()) byId("group").add(new Option(name, id));
byId("group").onchange = ({ target }) => go({ group: groups.get(Number(target.value))?.name });
byId("print").onclick = () => print();
for (const [event, printing] of [["beforeprint", true], ["afterprint", false]]) {
  addEventListener(event, () => {
    Section.printing = printing;
    for (const { help } of Object.values(sections)) help.open = printing;
    draw();
  });
}
addEventListener("popstate", draw);
// A browser that comes back to the page fills the controls in from memory, after this script has run.
addEventListener("pageshow", draw);

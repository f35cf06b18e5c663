// The page is drawn from its address alone, so that Back works and a view can be shared. In a
// notebook's frame it keeps the address to itself, and leaves the notebook's history alone.
const isFramed = location.protocol === "about:";
let framedAddress = "";
const address = () => new URLSearchParams(isFramed ? framedAddress : location.hash.slice(1));

// A change is a value, a list of values, or nothing to remove one.
function go(changes, { replace, focus } = {}) {
  const next = address();
  for (const [name, values] of Object.entries(changes)) {
    next.delete(name);
    for (const value of [values].flat()) if (value) next.append(name, value);
  }
  if (isFramed) framedAddress = `${next}`;
  else history[replace ? "replaceState" : "pushState"](null, "", `#${next}`);
  draw();
  if (focus) reveal(focus);
}

// scrollIntoView() would move a notebook too.
function reveal(id) {
  const heading = byId(id).querySelector("h2");
  heading.focus({ preventScroll: true });
  scrollBy(0, heading.getBoundingClientRect().top - byId("controls").offsetHeight - 8);
}

function currentView() {
  const state = address(), ids = (name) => state.getAll(name).flatMap((code) => codes.get(code)?.id ?? []);
  const group = list("groups").find(({ name }) => name === state.get("group"));
  const families = state.has("family") ? list("families").filter((row) => row.family === state.get("family")) : [];
  return {
    group,
    item: codes.get(state.get("item")),
    family: families.find((row) => row.group === group?.id) ?? families[0],
    search: state.get("search") ?? "",
    side: state.get("side"),
    change: state.get("change"),
    rule: ids("if").length && ids("then").length ? { if: ids("if"), then: ids("then") } : null,
    basket: ids("basket"),
    without: ids("without"),
  };
}

// What belongs to one product, family or search goes when another is opened.
function afresh() {
  const ofLists = [...address().keys()].filter((name) => name.startsWith("rows."));
  return Object.fromEntries(["item", "family", "search", "side", "if", "then", ...ofLists].map((name) => [name, ""]));
}

const codesOf = (ids) => [...new Set(ids)].map((id) => items.get(id).code);
const openItem = (id) => go({ ...afresh(), item: codesOf([id]) }, { focus: "product" });
const openFamily = (row) => go({ ...afresh(), family: row.family }, { focus: "family" });

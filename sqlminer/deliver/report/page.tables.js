// Sections with a table that sorts, grows, prints and downloads. Users' text only ever becomes text nodes.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (text, onclick, more) => element("button", { type: "button", onclick, ...more }, text);
const link = (text, onclick, more) => button(text, onclick, { className: "link", ...more });

// Buttons of which one is pressed, for one part of the address.
function choices(name, current, titles) {
  return Object.entries(titles).map(([value, title]) => {
    const made = button(title, () => go({ [name]: value }, { replace: true }), { id: `${name}-${value}` });
    made.setAttribute("aria-pressed", value === (current ?? ""));
    return made;
  });
}

function download(name, columns, rows) {
  const cell = (value) => {
    if (typeof value === "number") return Number(value.toPrecision(12));
    return value == null ? "" : `"${String(value).replace(/^(\s*[-=+@]|[\t\r])/, "'$1").replaceAll('"', '""')}"`;
  };
  const fields = columns.filter((column) => column.value).flatMap((column) => [column, ...(column.also ?? [])]);
  const lines = [fields.map((field) => field.title), ...rows.map((row) => fields.map((field) => field.value(row)))];
  const text = lines.map((line) => `${line.map(cell).join(",")}\r\n`).join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  element("a", { href, download: `${name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 120)}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

const FIRST_ROWS = 10, MORE_ROWS = 50, MOST_PRINTED = 300, collator = new Intl.Collator(undefined, { numeric: true });

// A column has a title, a sentence `about` it, a value for sorting and the download, and perhaps a way to show it.
class Section {
  static printing = false;
  // What the view is narrowed to, in words.
  static narrowedTo = [];

  constructor(id) {
    this.id = id;
    this.heading = element("h2", { tabIndex: -1 });
    this.intro = element("p", { className: "intro" });
    this.actions = element("p", { className: "choices actions" });
    this.extra = element("div");
    this.meanings = element("dl");
    this.help = element("details", {}, element("summary", {}, "What the columns mean"), this.meanings);
    this.table = element("table");
    this.shown = element("span", { className: "shown", role: "status" });
    this.more = button("Show more", () => go({ [`rows.${id}`]: `${this.most + MORE_ROWS}` }, { replace: true }));
    this.save = button("Download", () => download([this.name, ...Section.narrowedTo].join(" "), this.columns, this.rows));
    const foot = element("p", { className: "choices foot" }, this.shown, this.more, this.save);
    byId(id).append(this.heading, this.intro, this.actions, this.extra, this.help, this.table, foot);
  }

  show({ title, intro = [], actions = [], rows = [], columns = [], noun = [], cut = "", first = FIRST_ROWS, isChosen }) {
    byId(this.id).hidden = false;
    this.name = this.heading.textContent = title;
    this.intro.replaceChildren(...[intro].flat());
    this.actions.replaceChildren(...actions);
    this.columns = columns.filter((column) => column && (!column.value || rows.some((row) => column.value(row) != null)));
    this.most = Math.max(first, Number(address().get(`rows.${this.id}`)) || 0);
    this.rows = this.sorted(rows);

    const shown = this.rows.slice(0, Section.printing && rows.length <= MOST_PRINTED ? Infinity : this.most);
    const head = element("tr", {}, ...this.columns.map((column) => this.headOf(column)));
    const body = shown.map((row) => element("tr", { className: isChosen?.(row) ? "chosen" : "" }, ...this.columns.map((column) => this.cell(column, row))));
    this.table.replaceChildren(element("thead", {}, head), element("tbody", {}, ...body));
    this.meanings.replaceChildren(...this.columns.flatMap(({ title, about }) => (about ? [element("dt", {}, title), element("dd", {}, about)] : [])));
    this.table.hidden = this.help.hidden = this.save.hidden = !rows.length;
    this.more.hidden = shown.length === rows.length;
    const count = rows.length ? `${this.more.hidden ? "" : `${number(shown.length)} of `}${counted(rows.length, ...[noun].flat())}.` : "";
    this.shown.textContent = `${count} ${cut}`.trim();
  }

  // In the address, a title after + or -.
  get order() {
    const text = address().get(`sort.${this.id}`) ?? "";
    return { title: text.slice(1), descending: text[0] === "-" };
  }

  sorted(rows) {
    const { title, descending } = this.order, value = this.columns.find((column) => column.title === title)?.value;
    if (!value) return rows;
    const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b) * (descending ? -1 : 1);
    const keyed = rows.map((row) => [value(row), row]);
    return keyed.sort(([a], [b]) => (a == null || b == null ? (a == null) - (b == null) : compare(a, b))).map(([, row]) => row);
  }

  headOf({ title, about = "", text, value, className = "" }) {
    const isSorted = title === this.order.title, descending = isSorted ? !this.order.descending : !text;
    const sort = () => go({ [`sort.${this.id}`]: (descending ? "-" : "+") + title }, { replace: true });
    const content = value ? link(title, sort, { id: `sort-${this.id}-${title}`, title: about }) : element("span", { className: "unseen" }, title);
    // Chromium repeats a heading on each sheet, but not the buttons in it.
    const cell = element("th", { scope: "col", className: text ? "text" : className }, Section.printing ? title : content);
    if (isSorted) cell.setAttribute("aria-sort", descending ? "ascending" : "descending");
    return cell;
  }

  cell({ title, text, value, show, format = String, className = "" }, row) {
    const content = show ? show(row) : [value(row)].flatMap((own) => (own == null ? [] : format(own)));
    const cell = element("td", { className: text ? "text" : className }, ...content);
    cell.dataset.title = value ? title : "";
    return cell;
  }
}

const sections = Object.fromEntries([...document.querySelectorAll("section")].map(({ id }) => [id, new Section(id)]));

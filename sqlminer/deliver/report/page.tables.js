// Tables that sort, grow, print whole and download. Users' text only ever becomes text nodes.
const byId = (id) => document.getElementById(id);
const number = (value, digits = 0) => value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
const percent = (value) => `${Number((100 * value).toPrecision(3))}%`;
const times = (value) => `${number(value, 1)}×`;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const link = (text, onclick, more) => element("button", { type: "button", className: "link", onclick, ...more }, text);

function download(name, columns, rows) {
  const cell = (value) => {
    if (typeof value !== "string") return value ?? "";
    return `"${value.replace(/^(\s*[-=+@]|[\t\r])/, "'$1").replaceAll('"', '""')}"`;
  };
  const fields = columns.filter((column) => column.value).flatMap((column) => [column, ...(column.also ?? [])]);
  const lines = [fields.map((field) => field.title), ...rows.map((row) => fields.map((field) => field.value(row)))];
  const text = lines.map((line) => `${line.map(cell).join(",")}\r\n`).join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  element("a", { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// A column has a title, a value for sorting and the download, and perhaps a way to show it.
class Table {
  static printing = false;

  constructor(id) {
    Object.assign(this, { id, sort: null, descending: true, most: 10 });
    this.intro = element("p", { className: "intro" });
    this.table = element("table");
    this.shown = element("span", { className: "shown", role: "status" });
    this.more = element("button", { type: "button", onclick: () => this.redraw({ most: this.most + 50 }) }, "Show more");
    this.save = element("button", { type: "button", onclick: () => download(id, this.columns, this.sorted()) }, "Download");
    byId(id).append(this.intro, this.table, element("div", { className: "foot" }, this.shown, this.more, this.save));
  }

  show({ rows, columns, intro, noun, cut = "", chosen }) {
    byId(this.id).hidden = false;
    this.intro.textContent = intro;
    const present = columns.filter((column) => column && (!column.value || rows.some((row) => column.value(row) != null)));
    this.redraw({ rows, columns: present, noun, cut, chosen });
  }

  sorted() {
    const value = this.columns.find((column) => column.title === this.sort)?.value;
    const order = (a, b) => (typeof a === "string" ? a.localeCompare(b) : (a ?? -Infinity) - (b ?? -Infinity));
    return value ? [...this.rows].sort((a, b) => order(value(a), value(b)) * (this.descending ? -1 : 1)) : this.rows;
  }

  redraw(changes) {
    Object.assign(this, changes);
    const rows = this.sorted().slice(0, Table.printing ? Infinity : this.most);
    const head = element("tr", {}, ...this.columns.map((column, at) => this.heading(column, at)));
    const body = rows.map((row) => element("tr", { className: row.id && row.id === this.chosen ? "chosen" : "" },
      ...this.columns.map((column) => this.cell(column, row))));
    this.table.replaceChildren(element("thead", {}, head), element("tbody", {}, ...body));
    this.table.hidden = this.save.hidden = !rows.length;
    this.more.hidden = rows.length === this.rows.length;
    this.shown.textContent = `${this.more.hidden ? "" : `${number(rows.length)} of `}${counted(this.rows.length, this.noun)}.${this.cut}`;
  }

  heading(column, at) {
    const sort = () => {
      this.redraw({ sort: column.title, descending: column.title === this.sort ? !this.descending : !column.text });
      this.table.tHead.rows[0].cells[at].firstChild.focus();
    };
    const title = column.value ? link(column.title, sort) : element("span", { className: "unseen" }, column.title);
    const cell = element("th", { scope: "col", className: column.text ? "text" : "" }, title);
    if (column.title === this.sort) cell.ariaSort = this.descending ? "descending" : "ascending";
    return cell;
  }

  cell(column, row) {
    const value = column.value?.(row);
    const content = column.show ? column.show(row) : [value == null ? "" : (column.format ?? String)(value)];
    const cell = element("td", { className: column.text ? "text" : "" }, ...content);
    cell.dataset.title = column.value ? column.title : "";
    return cell;
  }
}

// A list shows its first rows, grows on request, and is whole as a CSV file, and in print unless it `isEndless`.
// A column is {title, value, cell, isText}: `value` gives what is sorted and saved, and `cell` what is shown.

const STEP = 24;
const lengths = new Map();
let isPrinting = false;

const numberColumn = (title, value, format = number) => ({ title, value, cell: (row) => format(value(row)) });
const textColumn = (title, value) => ({ title, value, cell: value, isText: true });
const articlesColumn = (title, keys, note = () => "") => ({
  title,
  isText: true,
  value: (row) => keys(row).map((key, place) => row.labels?.[place] ?? labelOf(key)).join(" + "),
  cell: (row) => [articleLinks(keys(row), row.labels), note(row) && [" ", tag(note(row))]],
});

function download(name, columns, rows) {
  // A spreadsheet would run text that starts like a formula.
  const cell = (value) =>
    typeof value === "string" ? `"${value.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"` : (value ?? "");
  const lines = [columns.map((column) => column.title), ...rows.map((row) => columns.map((column) => column.value(row)))];
  const file = new Blob(["\ufeff", ...lines.map((line) => `${line.map(cell).join(",")}\r\n`)], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(file), download: `${name}.csv` }).click();
}

function table(columns, rows, heading = (column) => column.title) {
  const kind = (column) => ({ className: column.isText ? "text" : "number" });
  const cell = (row, column) => {
    const made = element("td", kind(column), column.cell(row));
    made.dataset.title = column.title;
    return made;
  };
  const head = (column) => element("th", { scope: "col", ariaSort: column.order ?? null, ...kind(column) }, heading(column));
  return element(
    "table",
    { className: "rows" },
    element("thead", {}, element("tr", {}, columns.map(head))),
    element("tbody", {}, rows.map((row) => element("tr", {}, columns.map((column) => cell(row, column))))),
  );
}

/** Fills the list in the element `id`, which is hidden without rows. */
function showList(id, columns, rows, settings = {}) {
  const { first = 10, draw = (shown) => table(columns, shown), saved = columns, isEndless = false } = settings;
  const length = isPrinting && !isEndless ? rows.length : (lengths.get(id) ?? first);
  const showMore = () => {
    lengths.set(id, length + STEP);
    showList(id, columns, rows, settings);
    const firstNew = byId(id).querySelectorAll(".list tbody tr, .list li")[length];
    Object.assign(firstNew, { tabIndex: -1 }).focus();
  };
  const action = (text, onclick) => element("button", { type: "button", className: "plain", onclick }, text);
  const footer = element(
    "p",
    { className: "more" },
    length < rows.length && [`${number(length)} of ${number(rows.length)} shown`, action("Show more", showMore)],
    action("Download as CSV", () => download(id, saved, rows)),
  );
  byId(id).hidden = !rows.length;
  byId(id).querySelector(".list").replaceChildren(draw(rows.slice(0, length)), footer);
}

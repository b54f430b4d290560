// Numbers as text, and page elements. Names only ever enter the page as text nodes.

const byId = (id) => document.getElementById(id);
const formats = [0, 1, 2].map(
  (digits) => new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }),
);
const number = (value, digits = 0) => (value == null ? "" : formats[digits].format(value));
const times = (lift) => `${number(lift, lift < 1.1 ? 2 : lift < 100 ? 1 : 0)}×`;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function percent(share) {
  if (share < 0.0001) return "<0.01%";
  if (share > 0.99 && share < 1) return "99%";
  return `${number(100 * share, share < 0.01 ? 2 : share < 0.1 ? 1 : 0)}%`;
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat(Infinity).filter(Boolean));
  return made;
}

function bar(share, kind = "") {
  const filled = element("i");
  filled.style.width = `${100 * share}%`;
  return element("span", { className: `bar ${kind}` }, filled);
}

const shareCell = (share) => [bar(share), element("span", { className: "share" }, percent(share))];
const tag = (text) => element("span", { className: "tag" }, text);

/** Fills a card's table, and hides a card without rows. A column is {title, cell, isText}. */
function fillTable(card, columns, rows) {
  const kind = (column) => ({ className: column.isText ? "" : "number" });
  const line = (row) => element("tr", {}, columns.map((column) => element("td", kind(column), column.cell(row))));
  const headings = columns.map((column) => element("th", { scope: "col", ...kind(column) }, column.title));
  card.hidden = !rows.length;
  card.querySelector("table").replaceChildren(
    element("thead", {}, element("tr", {}, headings)),
    element("tbody", {}, rows.map(line)),
  );
  return headings;
}

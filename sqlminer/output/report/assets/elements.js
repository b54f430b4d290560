// Numbers as text, and page elements. Names only ever enter the page as text nodes.

const byId = (id) => document.getElementById(id);
const formats = [0, 1, 2].map(
  (digits) => new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }),
);
const number = (value, digits = 0) => (value == null ? "" : formats[digits].format(value));
const estimate = (value) => number(value, value < 10 && value % 1 ? 1 : 0);
const times = (lift) => `${number(lift, lift < 1.1 ? 2 : lift < 100 ? 1 : 0)}×`;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function percent(share) {
  if (share > 0 && share < 0.0001) return "<0.01%";
  if (share > 0.99 && share < 1) return "99%";
  return `${number(100 * share, share < 0.01 ? 2 : share < 0.1 ? 1 : 0)}%`;
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat(Infinity).filter(Boolean));
  return made;
}

function fill(id, ...children) {
  byId(id).replaceChildren(...children.flat(Infinity).filter(Boolean));
}

function bar(share, kind = "") {
  const filled = element("i");
  filled.style.width = `${100 * share}%`;
  return element("span", { className: `bar ${kind}` }, filled);
}

const tag = (text) => element("span", { className: "tag" }, text);

/** The text of a script element that holds gzip in base64. */
function unpacked(id) {
  const packed = atob(byId(id).textContent);
  const bytes = new Uint8Array(packed.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = packed.charCodeAt(place);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

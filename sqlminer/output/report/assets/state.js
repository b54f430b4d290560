// All that the reader has chosen is in the address, so that a link, a reload and Back show the same page.

const data = JSON.parse(await unpacked("data"));
const chosen = () => new URLSearchParams(location.hash.slice(1));
const choice = (name) => chosen().get(name) ?? "";

/** The address with some choices replaced. An empty one is removed, and a list gives several values. */
function address(changes) {
  const choices = chosen();
  for (const [name, values] of Object.entries(changes)) {
    choices.delete(name);
    for (const value of [values].flat()) if (value !== "") choices.append(name, value);
  }
  return `#${choices}`;
}

let lastField = null;

/** Typing on in one field is one step for Back. */
function choose(changes, field = null) {
  history[field && field === lastField ? "replaceState" : "pushState"](null, "", address(changes));
  lastField = field;
  show();
}

const link = (changes, ...children) => element("a", { href: address(changes) }, children);
const button = (text, changes, id = "") =>
  element("button", { id, type: "button", className: "plain", onclick: () => choose(changes) }, text);

let segment, hidden;

function readChoices() {
  segment = data.segments.find((each) => each.name === chosen().get("segment")) ?? data.segments[data.first];
  segment.byKey ??= new Map(segment.articles.map((article) => [article.key, article]));
  hidden = new Set(chosen().getAll("hide"));
}

const isShown = (keys) => !keys.some((key) => hidden.has(key));
const labelOf = (key) => segment.byKey.get(key)?.label ?? key;
const articleLink = (key, label = labelOf(key)) =>
  segment.byKey.has(key) ? link({ view: "articles", article: key }, labelOf(key)) : label;
const articleLinks = (keys, labels = []) =>
  keys.map((key, place) => element("span", { className: "name" }, place > 0 && " + ", articleLink(key, labels[place])));

const UNMARKED = { ß: "ss", ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe" };
const folded = (text) =>
  text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/[ßøłđıæœ]/g, (letter) => UNMARKED[letter]);

/** The articles whose name and number hold all the words, with an exact match first. */
function matching(text) {
  const wanted = folded(text).trim();
  const words = wanted.split(/\s+/);
  const found = segment.articles.filter((article) => {
    article.words ??= folded(`${article.label}\n${article.key}`);
    return words.every((word) => article.words.includes(word));
  });
  const isExact = (article) => article.words.split("\n").includes(wanted);
  return [...found.filter(isExact), ...found.filter((article) => !isExact(article))];
}

// The filters and the rule table, and what ties them to the charts.

const PAGE_ROWS = 20;
const COMPANIONS = 10;
const alphabet = new Intl.Collator(undefined, { numeric: true });

function ruleColumns() {
  const side = (title, name) => ({ title, isText: true, key: (rule) => labelsOf(rule[name]) });
  const measure = (title, key, shown) => ({ title, key, cell: (rule) => shown(key(rule)) });
  const money = [measure("Revenue", (rule) => rule.value, number), measure("Missed, est.", (rule) => rule.missed_value, number)];
  return [
    { ...side("If", "antecedent"), cell: (rule) => itemButtons(rule.antecedent) },
    {
      ...side("Then", "consequent"),
      cell: (rule) => [itemButtons(rule.consequent), !rule.is_significant && tag("may be chance"), rule.is_redundant && tag("redundant")],
    },
    measure("Orders", (rule) => rule.count, number),
    measure("Support", supportOf, percent),
    measure("Confidence", (rule) => rule.confidence, shareCell),
    measure("Lift", (rule) => rule.lift, times),
    ...(isValued() ? money : []),
    measure("Id", (rule) => rule.rule_id, String),
  ];
}

function showRules(rules) {
  const columns = ruleColumns();
  const sorted = columns.find((column) => column.title === state.sort?.title);
  if (sorted) {
    const compare = sorted.isText ? alphabet.compare : (a, b) => a - b;
    const sign = state.sort.descending ? -1 : 1;
    rules = [...rules].sort((a, b) => sign * compare(sorted.key(a), sorted.key(b)));
  }
  fillTable(byId("rules"), columns, rules.slice(0, state.listed)).forEach((heading, place) => {
    const column = columns[place];
    const onclick = () => {
      state.sort = { title: column.title, descending: column === sorted ? !state.sort.descending : !column.isText };
      showRules(chosenRules());
      byId("rules").querySelectorAll("th button")[place].focus();
    };
    heading.replaceChildren(element("button", { type: "button", onclick }, column.title));
    if (column === sorted) heading.setAttribute("aria-sort", state.sort.descending ? "descending" : "ascending");
  });
  const order = sorted ? `by ${sorted.title.toLowerCase()}` : "strongest first";
  byId("listed").textContent = `${number(Math.min(state.listed, rules.length))} of ${counted(rules.length, "rule")}, ${order}`;
  byId("more").hidden = rules.length <= state.listed;
}

function showCompanions() {
  const card = byId("companions");
  card.hidden = state.article === null;
  if (card.hidden) return;
  const { label, count } = state.segment.items[state.article];
  const companions = companionsOf(state.article).slice(0, COMPANIONS);
  const columns = [
    { title: "Article", isText: true, cell: (companion) => [itemButtons([companion.item]), !companion.isInFinding && tag("may be chance")] },
    { title: "Orders with both", cell: (companion) => number(companion.count) },
    { title: "In these orders", cell: (companion) => shareCell(companion.count / count) },
    { title: "In all orders", cell: (companion) => percent(supportOf(state.segment.items[companion.item])) },
    { title: "Lift", cell: (companion) => times(companion.lift) },
  ];
  fillTable(card, columns, companions);
  card.hidden = false;
  card.querySelector("table").hidden = !companions.length;
  card.querySelector("h3").textContent = `What goes with ${label}`;
  card.querySelector(".hint").textContent =
    `It is in ${counted(count, "order")}. ` +
    (companions.length
      ? "These articles join it more often than usual, whether or not that makes a rule."
      : "No article on this page joins it more often than usual.");
}

function describeSelection() {
  const { rules, stored_rules: stored, pairs, stored_pairs: storedPairs, min_count: least } = state.segment;
  const highest = isValued() ? "lift or missed sales" : "lift";
  byId("selection").textContent =
    (rules.length === stored
      ? `This page holds ${stored ? `all ${counted(stored, "stored rule")}` : "no rules"}.`
      : `This page holds ${number(rules.length)} of ${number(stored)} stored rules: significant ones that no simpler rule explains ` +
        `come first, and among them the strongest, those with the highest ${highest}, and each article's best. sqlminer export gives them all.`) +
    (pairs.length < storedPairs ? ` It holds ${number(pairs.length)} of ${number(storedPairs)} frequent pairs.` : "");
  byId("blank").textContent =
    `Blank: under ${counted(least, "order")}${pairs.length < storedPairs ? ", or not on this page" : ""}. Click a pair for its rules.`;
}

const chosenRules = () => filteredRules().filter((rule) => state.picked?.holds(rule) ?? true);

function drawCharts() {
  if (!window.Plotly || byId("explorer").hidden || byId("charts").hidden) return;
  const rules = filteredRules();
  const chosen = chosenRules();
  for (const id of ["network", "scatter"]) byId(id).parentElement.hidden = !rules.length;
  if (rules.length) {
    drawNetwork(chosen.length ? chosen : rules);
    drawScatter(rules);
  }
  drawMatrix(rules);
}

let pendingCharts;
function drawChartsSoon() {
  clearTimeout(pendingCharts);
  pendingCharts = setTimeout(drawCharts, 80);
}

function update() {
  const rules = chosenRules();
  const [search, confidence, lift] = ["search", "confidence", "lift"].map((id) => byId(id).value.trim());
  const conditions = [
    state.article !== null && `with ${labelOf(state.article)}`,
    search && `matching “${search}”`,
    confidence && `confidence from ${confidence}%`,
    lift && `lift from ${lift}`,
    state.picked?.text,
  ].filter(Boolean);
  const hidden = byId("redundant").checked ? 0 : state.segment.rules.filter((rule) => rule.is_redundant).length;
  byId("status").textContent =
    `${counted(rules.length, "rule")} ${conditions.join(", ")}`.trim() +
    (hidden && !conditions.length ? `, without ${number(hidden)} that a simpler rule explains` : "");
  byId("charts").hidden = !filteredRules().length && state.article === null && state.segment.rules.length > 0;
  state.listed = PAGE_ROWS;
  showCompanions();
  showRules(rules);
  drawChartsSoon();
}

function pick(text, holds) {
  state.picked = { text, holds };
  update();
  byId(byId("rules").hidden ? "status" : "rules").scrollIntoView({ block: "nearest" });
}

function clearFilters(article = null) {
  byId("filters").reset();
  byId("article").value = article ?? "";
  Object.assign(state, { article, picked: null });
  update();
}

function followArticle(item) {
  clearFilters(item);
  byId("article").focus({ preventScroll: true });
  byId("filters").scrollIntoView();
}

function showSegment(place) {
  const key = state.segment?.items[state.article]?.key;
  state.segment = report.segments[place];
  const { items, rules } = state.segment;
  const options = [...items.keys()]
    .sort((a, b) => alphabet.compare(labelOf(a), labelOf(b)))
    .map((item) => new Option(labelOf(item), item));
  byId("article").replaceChildren(new Option("Any article", ""), ...options);
  byId("redundant-choice").hidden = !rules.some((rule) => rule.is_redundant);
  showFindings();
  describeSelection();
  // The chosen article stays, so that segments can be compared on it.
  const same = items.findIndex((item) => item.key === key);
  byId("article").value = same < 0 ? "" : same;
  readFilters();
}

function readFilters() {
  const { value } = byId("article");
  Object.assign(state, { article: value === "" ? null : Number(value), picked: null });
  update();
}

byId("filters").oninput = readFilters;
byId("filters").onsubmit = (event) => event.preventDefault();
byId("clear").onclick = () => clearFilters();
byId("more").onclick = () => {
  state.listed *= 4;
  showRules(chosenRules());
};
if (byId("segment")) {
  byId("segment").selectedIndex = report.first;
  byId("segment").onchange = (event) => showSegment(event.target.selectedIndex);
}
addEventListener("resize", drawChartsSoon);
matchMedia("print").onchange = drawCharts;

showSegment(report.first);
await loadPlotly();
clearTimeout(pendingCharts);
drawCharts();
document.body.dataset.ready = "true";

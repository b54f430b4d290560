// The top of the page: totals, findings, bundles and money.

const MONEY_ROWS = 8;
const ITEMS_ON_A_CARD = 6;

function findingCard({ items, finding, count, expected }) {
  const orders = (name, value, kind) => [
    element("span", {}, name),
    bar(value / count, kind),
    element("span", { className: "number" }, number(value, value < 10 && value % 1 ? 1 : 0)),
  ];
  return element(
    "li",
    { className: "card" },
    element("h3", {}, itemButtons(items.slice(0, ITEMS_ON_A_CARD)), items.length > ITEMS_ON_A_CARD && " + …"),
    element("p", {}, finding),
    element("div", { className: "rates" }, orders("Orders", count), orders("By chance", expected, "usual")),
  );
}

/** The largest gaps, one for each article that is missed, since rules that lead to it share orders. */
function largestGaps() {
  const gaps = new Map();
  const hasCharge = (rule) => itemsOf(rule).some((item) => state.segment.items[item].is_charge);
  const worthIt = (rule) =>
    rule.is_significant && !rule.is_redundant && rule.consequent.length === 1 && rule.missed_value > 0 && !hasCharge(rule);
  for (const rule of state.segment.rules.filter(worthIt).sort((a, b) => b.missed_value - a.missed_value)) {
    if (!gaps.has(rule.consequent[0])) gaps.set(rule.consequent[0], rule);
  }
  return [...gaps.values()].slice(0, MONEY_ROWS);
}

function showFindings() {
  const { segment } = state;
  const total = (name, value) => element("div", {}, element("dt", {}, name), element("dd", {}, number(value)));
  byId("totals").replaceChildren(
    total("orders", segment.baskets),
    total("rules", segment.stored_rules),
    total("orders per rule, at least", segment.min_count),
  );
  byId("summary").hidden = false;
  byId("findings-heading").textContent =
    (segment.findings.length ? "Findings" : "No findings") + (segment.name === null ? "" : ` in ${segment.name}`);
  byId("findings").replaceChildren(...segment.findings.map(findingCard));
  Object.assign(byId("advice"), { textContent: segment.advice, hidden: segment.findings.length > 0 });

  const orders = { title: "Orders", cell: (row) => number(row.count) };
  const revenue = { title: "Revenue", cell: (bundle) => number(bundle.value) };
  fillTable(
    byId("bundles"),
    [
      { title: "Articles", isText: true, cell: (bundle) => itemButtons(bundle.items) },
      orders,
      { title: "By chance", cell: (bundle) => number(bundle.expected, bundle.expected < 10 ? 1 : 0) },
      ...(segment.bundles.some((bundle) => "value" in bundle) ? [revenue] : []),
    ],
    segment.bundles,
  );
  const gaps = largestGaps();
  fillTable(
    byId("money"),
    [
      { title: "Orders with", isText: true, cell: (rule) => itemButtons(rule.antecedent) },
      { title: "But without", isText: true, cell: (rule) => itemButtons(rule.consequent) },
      { title: "Orders", cell: (rule) => number(rule.count / rule.confidence - rule.count) },
      { title: "Estimate", cell: (rule) => number(rule.missed_value) },
    ],
    gaps,
  );
  const isExplorable = segment.rules.length + segment.pairs.length + segment.findings.length > 0;
  fillTable(
    byId("best-sellers"),
    [
      { title: "Article", isText: true, cell: (item) => (isExplorable ? itemButtons([item.place]) : item.label) },
      orders,
      { title: "Share", cell: (item) => shareCell(supportOf(item)) },
    ],
    gaps.length ? [] : segment.items.slice(0, MONEY_ROWS).map((item, place) => ({ ...item, place })),
  );
  byId("explorer").hidden = !isExplorable;
}

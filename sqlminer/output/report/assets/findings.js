// The top of the page: totals, findings, bundles and money.

const MONEY_ROWS = 8;

function findingCard({ rule: place, text }) {
  const rule = state.segment.rules[place];
  const rate = (name, share, kind) => [
    element("span", {}, name),
    bar(share, kind),
    element("span", { className: "number" }, percent(share)),
  ];
  return element(
    "li",
    { className: "card" },
    element("h3", {}, itemButtons(rule.antecedent), " → ", itemButtons(rule.consequent), !rule.is_significant && tag("may be chance")),
    element("p", {}, text),
    element(
      "div",
      { className: "rates" },
      rate("These orders", rule.confidence),
      rate("All orders", rule.confidence / rule.lift, "usual"),
    ),
    rule.value != null &&
      element("p", { className: "hint" }, `Revenue ${number(rule.value)} · estimated missed sales ${number(rule.missed_value)}`),
  );
}

/** The largest gaps, one for each article that is missed, since rules that lead to it share orders. */
function largestGaps() {
  const gaps = new Map();
  const worthIt = (rule) => rule.is_significant && !rule.is_redundant && rule.consequent.length === 1 && rule.missed_value > 0;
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
    (segment.rules.length ? "Findings" : "No rules") + (segment.name === null ? "" : ` in ${segment.name}`);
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
  const isExplorable = segment.rules.length + segment.pairs.length > 0;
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

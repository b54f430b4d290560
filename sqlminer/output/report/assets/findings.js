// The first view: findings, bundles and missed sales. And the view of what has changed.

const ARTICLES_ON_A_CARD = 6;
const MOST_CARDS_IN_PRINT = 200;
const BASKETS = numberColumn("Baskets", (row) => row.count);
const BY_CHANCE = numberColumn("By chance", (row) => row.expected, estimate);
const withMoney = (...columns) => (data.has_money ? columns : []);

function findingCard({ items, finding, count, expected }) {
  const baskets = (name, value, kind) => [
    element("span", {}, name),
    bar(value / count, kind),
    element("span", { className: "number" }, estimate(value)),
  ];
  return element(
    "li",
    { className: "card" },
    element("h3", {}, articleLinks(items.slice(0, ARTICLES_ON_A_CARD)), items.length > ARTICLES_ON_A_CARD && " + …"),
    element("p", {}, finding),
    element("div", { className: "rates" }, baskets("Baskets", count), baskets("By chance", expected, "usual")),
  );
}

function showFindingCards(id, findings, first) {
  const columns = [articlesColumn("Articles", (row) => row.items), BASKETS, BY_CHANCE, textColumn("Finding", (row) => row.finding)];
  const draw = (shown) => element("ul", { className: "cards" }, shown.map(findingCard));
  showList(id, columns, findings, { first, draw, isEndless: findings.length > MOST_CARDS_IN_PRINT });
}

/** The largest gaps, one for each article that is missed, since rules that lead to it share baskets. */
function largestGaps() {
  const gaps = new Map();
  const hasCharge = (rule) => itemsOf(rule).some((key) => segment.byKey.get(key)?.is_charge);
  const counts = (rule) =>
    rule.is_significant && !rule.is_redundant && rule.consequent.length === 1 && rule.missed_value > 0 &&
    !hasCharge(rule) && isShown(itemsOf(rule));
  for (const rule of segment.rules.filter(counts).sort((a, b) => b.missed_value - a.missed_value)) {
    if (!gaps.has(rule.consequent[0])) gaps.set(rule.consequent[0], rule);
  }
  return [...gaps.values()];
}

function showFindings() {
  const { findings, stored } = segment;
  fill("findings-heading", findings.length ? "Findings" : "No findings", segment.name !== null && ` in ${segment.name}`);
  Object.assign(byId("advice"), { textContent: segment.advice, hidden: findings.length > 0 });
  fill("findings-held", findings.length < stored.findings && `This page holds the first ${number(findings.length)} of ${number(stored.findings)}.`);
  showFindingCards("findings", findings.filter((finding) => isShown(finding.items)), 9);
  showList(
    "bundles",
    [articlesColumn("Articles", (row) => row.items), BASKETS, BY_CHANCE, ...withMoney(numberColumn("Revenue", (row) => row.value))],
    segment.bundles.filter((bundle) => isShown(bundle.items)),
    { first: 6 },
  );
  showList(
    "missed",
    [
      articlesColumn("Baskets with", (rule) => rule.antecedent),
      articlesColumn("But without", (rule) => rule.consequent),
      numberColumn("Baskets", (rule) => Math.round(rule.count / rule.confidence) - rule.count),
      numberColumn("Estimate", (rule) => rule.missed_value),
    ],
    largestGaps(),
    { first: 6 },
  );
}

function showChanges() {
  const changes = segment.comparison.filter((change) => isShown(change.items));
  byId("no-changes").hidden = changes.length > 0;
  showList(
    "changes",
    [
      articlesColumn("Articles", (change) => change.items),
      textColumn("Change", (change) => change.status),
      numberColumn("Baskets before", (change) => change.count_before),
      numberColumn("Baskets after", (change) => change.count_after),
      numberColumn("Times chance before", (change) => change.lift_before, times),
      numberColumn("Times chance after", (change) => change.lift_after, times),
      ...withMoney(numberColumn("Revenue gained", (change) => change.value_change)),
    ],
    changes,
    { first: STEP },
  );
}

// The rule explorer. The table and both charts show the same filtered rules.

const NO_FILTERS = { search: "", confidence: "", lift: "", redundant: "", with: "", rule: "", sort: "", order: "" };
const itemsOf = (rule) => [...rule.antecedent, ...rule.consequent];
const doubtOf = (rule) => (rule.is_redundant ? "a simpler rule explains it" : rule.is_significant ? "" : "may be chance");

function filteredRules() {
  const found = choice("search").trim() && new Set(matching(choice("search")).map((article) => article.key));
  const [confidence, lift, id] = [choice("confidence") / 100, +choice("lift"), choice("rule")];
  const [wanted, withRedundant] = [chosen().getAll("with"), choice("redundant")];
  return segment.rules.filter((rule) => {
    const items = itemsOf(rule);
    return (
      (withRedundant || !rule.is_redundant) && !(rule.confidence < confidence - 1e-9) && !(rule.lift < lift - 1e-9) &&
      (!id || rule.rule_id === +id) && isShown(items) && wanted.every((key) => items.includes(key)) &&
      (!found || items.some((key) => found.has(key)))
    );
  });
}

function ruleColumns() {
  const sorted = (column) =>
    column.title === choice("sort") ? { ...column, order: choice("order") === "ascending" ? "ascending" : "descending" } : column;
  return [
    articlesColumn("If", (rule) => rule.antecedent),
    articlesColumn("Then", (rule) => rule.consequent, doubtOf),
    BASKETS,
    numberColumn("Support", (rule) => rule.count / segment.baskets, percent),
    numberColumn("Confidence", (rule) => rule.confidence, percent),
    numberColumn("Lift", (rule) => rule.lift, times),
    ...withMoney(numberColumn("Revenue", (rule) => rule.value), numberColumn("Missed", (rule) => rule.missed_value)),
    numberColumn("Id", (rule) => rule.rule_id, String),
  ].map(sorted);
}

function sortButton(column) {
  const isAscending = column.order ? column.order === "descending" : column.isText;
  const changes = { sort: column.title, order: isAscending ? "ascending" : "" };
  return Object.assign(button(column.title, changes, `sort-${column.title}`), { className: "" });
}

/** Names every choice that narrows the list, and says where the page holds only some of the rules. */
function statusOf(rules) {
  const wanted = chosen().getAll("with");
  const parts = [
    counted(rules.length, "rule"),
    wanted.length && `with ${wanted.map(labelOf).join(" + ")}`,
    choice("rule") && "picked in the chart",
    choice("search") && `matching "${choice("search")}"`,
    choice("confidence") && `from ${choice("confidence")}% confidence`,
    choice("lift") && `from lift ${choice("lift")}`,
  ];
  let status = parts.filter(Boolean).join(" ");
  if (segment.rules.length < segment.stored.rules) {
    status += `, among the ${number(segment.rules.length)} of ${number(segment.stored.rules)} stored rules that this page holds`;
    const [only, ...others] = wanted.length ? wanted.map((key) => segment.byKey.get(key)) : matching(choice("search"));
    if (only && !others.length) status += `. ${counted(only.rules, "stored rule")} in all with ${only.label}`;
  }
  return `${status}. ${choice("sort") ? `Sorted by ${choice("sort")}.` : "Strongest first: many baskets and a high lift."}`;
}

function showRules() {
  const [rules, columns] = [filteredRules(), ruleColumns()];
  const by = columns.find((column) => column.order);
  if (by) {
    const { compare } = new Intl.Collator("en", { numeric: true });
    const ascending = (a, b) => (by.isText ? compare(by.value(a), by.value(b)) : by.value(a) - by.value(b));
    rules.sort((a, b) => (by.order === "ascending" ? ascending(a, b) : ascending(b, a)));
  }
  fill("status", statusOf(rules));
  showList("rules", columns, rules, {
    first: 20,
    draw: (shown) => table(columns, shown, sortButton),
    saved: [...columns, textColumn("Note", doubtOf)],
  });
  byId("charts").hidden = !rules.length;
  if (!rules.length) return;
  showMatrix(rules);
  showScatter(rules);
}

// What the reader has chosen, and the rules and pairs that follow from it.

const report = JSON.parse(byId("data").textContent);
const state = {
  segment: null, // the segment on show
  article: null, // a place in segment.items
  picked: null, // {text, holds}: what was clicked in a chart
  sort: null, // {title, descending}; without it, strongest first
  listed: 0,
};

const labelOf = (item) => state.segment.items[item].label;
const labelsOf = (items) => items.map(labelOf).join(" + ");
const itemsOf = (rule) => [...rule.antecedent, ...rule.consequent];
const supportOf = (counted) => counted.count / state.segment.baskets;
const isValued = () => state.segment.rules.some((rule) => "value" in rule);
const pairLift = (one, other, count) =>
  (count * state.segment.baskets) / (state.segment.items[one].count * state.segment.items[other].count);

/** The rules that pass the form's filters. */
function filteredRules() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const names = state.segment.items.map((item) => `${item.label}\n${item.key}`.toLowerCase());
  const [confidence, lift] = [byId("confidence").value / 100, Number(byId("lift").value)];
  const redundantToo = byId("redundant").checked;
  return state.segment.rules.filter((rule) => {
    const items = itemsOf(rule);
    return (
      (redundantToo || !rule.is_redundant) &&
      rule.confidence >= confidence - 1e-11 &&
      rule.lift >= lift &&
      (state.article === null || items.includes(state.article)) &&
      words.every((word) => items.some((item) => names[item].includes(word)))
    );
  });
}

/** The articles that share orders with this one more often than by chance, strongest first. */
function companionsOf(article) {
  const strength = (companion) => companion.count * Math.log(companion.lift);
  return state.segment.pairs
    .filter(([one, other]) => one === article || other === article)
    .map(([one, other, count, isInFinding]) => ({
      item: one === article ? other : one,
      count,
      lift: pairLift(one, other, count),
      isInFinding,
    }))
    .filter((companion) => companion.lift > 1)
    .sort((a, b) => b.isInFinding - a.isInFinding || strength(b) - strength(a));
}

/** Articles as buttons that choose them. */
function itemButtons(items) {
  const button = (item) =>
    element("button", { type: "button", className: "item", onclick: () => followArticle(item) }, labelOf(item));
  return items.map((item, place) => [place > 0 && " + ", button(item)]);
}

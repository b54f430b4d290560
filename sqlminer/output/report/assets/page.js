// Shows the chosen view, and joins the controls to the address.

const VIEWS = { findings: showFindings, articles: showArticles, changes: showChanges, rules: showRules, origin: () => {} };
const fields = [...document.querySelectorAll("[name]:is(input, select)")];
const currentView = () => (Object.hasOwn(VIEWS, choice("view")) ? choice("view") : "findings");

function showHeader() {
  const total = (name, value) => element("div", {}, element("dt", {}, name), element("dd", {}, number(value)));
  fill("totals", total("baskets", segment.baskets), total("articles", segment.stored.articles), total("findings", segment.stored.findings));
  for (const tab of document.querySelectorAll("nav a")) {
    tab.href = address({ view: tab.dataset.view });
    tab.ariaCurrent = tab.dataset.view === currentView() ? "page" : null;
  }
  const charges = segment.articles.filter((article) => article.is_charge && article.count && !hidden.has(article.key));
  const without = (key) => ({ hide: [...hidden].filter((other) => other !== key) });
  fill(
    "hidden-articles",
    hidden.size > 0 && ["Hidden: ", [...hidden].map((key) => element("span", {}, labelOf(key), " ", button("Show again", without(key))))],
    charges.length > 0 && button("Hide postage and other charges", { hide: [...hidden, ...charges.map((article) => article.key)] }),
  );
}

function show() {
  const focused = document.activeElement;
  readChoices();
  if (!isPrinting && show.address !== location.hash) lengths.clear();
  show.address = location.hash;
  for (const field of fields) {
    const value = field.name === "segment" ? segment.name : choice(field.name);
    if (field.type === "checkbox") field.checked = value !== "";
    else if (field.value !== value) field.value = value;
  }
  showHeader();
  for (const name in VIEWS) byId(`${name}-view`).hidden = name !== currentView();
  VIEWS[currentView()]();
  if (!focused.isConnected || !focused.checkVisibility()) (byId(focused.id) ?? startOfView()).focus();
}

function startOfView() {
  const candidates = byId(`${currentView()}-view`).querySelectorAll("[tabindex='-1']:is(h2, p)");
  return [...candidates].findLast((each) => each.checkVisibility());
}

function showAgain() {
  lastField = null;
  show();
}

function printing(isOn) {
  isPrinting = isOn;
  show();
}

for (const field of fields) {
  field.addEventListener("input", () => {
    const value = field.type === "checkbox" && !field.checked ? "" : field.value;
    const outdated = { find: { article: "" }, segment: { rule: "" } }[field.name];
    choose({ [field.name]: value, ...outdated }, field.matches("select, [type=checkbox]") ? null : field);
  });
}
byId("find").addEventListener("keydown", ({ key }) => key === "Enter" && byId("catalog").querySelector("a")?.click());
byId("clear").addEventListener("click", () => choose(NO_FILTERS));
byId("skip").addEventListener("click", () => (byId(`${currentView()}-view`).querySelector("input") ?? startOfView()).focus());
addEventListener("hashchange", showAgain);
// A browser may put old values back into the controls after the script has run.
addEventListener("pageshow", () => setTimeout(showAgain));
addEventListener("beforeprint", () => printing(true));
addEventListener("afterprint", () => printing(false));
matchMedia("print").addEventListener("change", ({ matches }) => printing(matches));
show();
document.body.dataset.ready = "";

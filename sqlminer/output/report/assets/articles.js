// The view of the articles: a search, and all that is known of the chosen one.

const REASONS = { together: "bought with it", group: "best seller of its group", "best seller": "best seller" };
const MOST_ARTICLES_IN_PRINT = 1000;
const shareOf = (article) => article.count / segment.baskets;

function showArticles() {
  const article = segment.byKey.get(choice("article"));
  byId("article").hidden = !article;
  if (article) showArticle(article);
  const found = article ? [] : matching(choice("find"));
  const held = segment.articles.length;
  fill(
    "found",
    !article && choice("article") && "The chosen article is not among these. ",
    !article && `${counted(found.length, "article")}, best sellers first.`,
    !article && held < segment.stored.articles && ` This page holds the ${number(held)} best sellers of ${number(segment.stored.articles)}.`,
  );
  showList(
    "catalog",
    [
      articlesColumn("Article", (row) => [row.key], (row) => hidden.has(row.key) && "hidden"),
      { ...textColumn("Number", (row) => row.key), isText: false },
      BASKETS,
      numberColumn("Share of baskets", shareOf, percent),
    ],
    found,
    { first: STEP, isEndless: found.length > MOST_ARTICLES_IN_PRINT },
  );
}

function showArticle(article) {
  const { key } = article;
  const others = [...hidden].filter((other) => other !== key);
  fill("article-heading", article.label);
  fill(
    "sales",
    key !== article.label && `Number ${key}. `,
    article.count ? `In ${counted(article.count, "basket")}, ${percent(shareOf(article))} of all.` : "Not sold in these baskets.",
    article.value != null && ` Its revenue, the money on its lines, is ${number(article.value)}.`,
  );
  fill(
    "article-actions",
    article.rules > 0 && link({ ...NO_FILTERS, view: "rules", with: key, redundant: "on" }, `Its ${counted(article.rules, "rule")}`),
    hidden.has(key) ? button("Show it again", { hide: others }, "hiding") : button("Hide it in all lists", { hide: [...others, key] }, "hiding"),
    link({ article: "" }, "All articles"),
  );
  showPartners(article);
  showList(
    "offers",
    [articlesColumn("Article", (row) => [row.key]), textColumn("Why", (row) => REASONS[row.reason])],
    linkedTo(article, segment.offers, ([reason]) => ({ reason })),
  );
  showCustomers(key);
  const findings = segment.findings.filter(({ items }) => items.includes(key) && isShown(items.filter((other) => other !== key)));
  showFindingCards("its-findings", findings, 3);
}

/** `links` are rows of two articles' places and further values, which `named` turns into properties. */
function linkedTo(article, links, named) {
  const place = segment.articles.indexOf(article);
  return links
    .filter((row) => row[0] === place)
    .map(([, other, ...values]) => ({ key: segment.articles[other].key, ...named(values) }))
    .filter((row) => isShown([row.key]));
}

function showPartners(article) {
  const partners = linkedTo(article, segment.partners, ([count, isInFinding]) => ({ count, isInFinding }));
  const share = (partner) => partner.count / article.count;
  const usual = (partner) => shareOf(segment.byKey.get(partner.key));
  showList(
    "partners",
    [
      articlesColumn("Article", (row) => [row.key], (row) => !row.isInFinding && "may be chance"),
      BASKETS,
      numberColumn("Of its baskets", share, percent),
      numberColumn("Of all baskets", usual, percent),
      numberColumn("Times as often", (row) => share(row) / usual(row), times),
    ],
    partners,
  );
  let cause = "No other article is in its baskets often enough to tell, and more often than in all baskets.";
  if (article.count < segment.min_count) cause = `It is in ${counted(article.count, "basket")}, too few to tell what goes with it.`;
  if (hidden.size && article.count) cause += " Hidden articles are left out.";
  Object.assign(byId("no-partners"), { textContent: cause, hidden: partners.length > 0 });
}

function showCustomers(key) {
  const customers = numberColumn("Customers", (row) => row.customers);
  const otherOf = (pair) => (pair.item === key ? pair.other : pair.item);
  showList(
    "substitutes",
    [articlesColumn("Article", (row) => [otherOf(row)]), customers, { ...BASKETS, title: "Baskets with both" }, BY_CHANCE],
    segment.substitutes.filter((row) => [row.item, row.other].includes(key) && isShown([otherOf(row)])),
  );
  showList(
    "next",
    [
      articlesColumn("Article", (row) => [row.other], (row) => row.other === key && "again"),
      customers,
      numberColumn("Of its customers", (row) => row.confidence, percent),
      numberColumn("Usual wait, days", (row) => row.median_days),
    ],
    segment.next_purchases.filter((row) => row.item === key && isShown([row.other])),
  );
}

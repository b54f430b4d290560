// Two pictures of the filtered rules. A click on either lists rules that are there.

/** Rows have whole names, and columns the rows' numbers, so that no name is cut. */
function showMatrix(rules) {
  const keys = [...new Set(rules.flatMap(itemsOf))].slice(0, innerWidth < 700 ? 5 : 12);
  const inside = rules.filter((rule) => rule.antecedent.some((key) => keys.includes(key)));
  const highest = Math.max(2, ...inside.map((rule) => rule.lift));
  const cell = (from, to) => {
    const own = inside.filter((rule) => rule.antecedent.includes(from) && rule.consequent.includes(to));
    if (!own.length) return element("td");
    const { lift } = own.reduce((best, rule) => (itemsOf(rule).length < itemsOf(best).length ? rule : best));
    const lead = link({ with: [...new Set([...chosen().getAll("with"), from, to])] }, times(lift));
    lead.title = lead.ariaLabel = `${labelOf(from)}, then ${labelOf(to)}: ${times(lift)}`;
    const made = element("td", {}, lead);
    made.style.background = `rgb(11 98 164 / ${0.06 + (0.34 * Math.log(Math.max(lift, 1))) / Math.log(highest)})`;
    return made;
  };
  const numbers = keys.map((key, place) => element("th", { scope: "col", title: labelOf(key) }, `${place + 1}`));
  const row = (from, place) =>
    element("tr", {}, element("th", { scope: "row" }, `${place + 1}. `, articleLink(from)), keys.map((to) => cell(from, to)));
  fill("matrix", element("thead", {}, element("tr", {}, element("th", {}, "If ↓ then →"), numbers)), element("tbody", {}, keys.map(row)));
}

let plotlyLoaded;
// Plotly reads tags and entities in hover text.
const literal = (text) => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

async function showScatter(rules) {
  await (plotlyLoaded ??= unpacked("plotly").then((code) => document.head.append(element("script", { textContent: code }))));
  const side = (keys) => keys.slice(0, 6).map((key) => literal(labelOf(key))).join("<br>+ ");
  const dots = {
    mode: "markers",
    x: rules.map((rule) => rule.count),
    y: rules.map((rule) => rule.confidence),
    text: rules.map((rule) => `If ${side(rule.antecedent)}<br>then ${side(rule.consequent)}<br>Lift ${times(rule.lift)}`),
    hoverinfo: "text",
    marker: { size: 8, opacity: 0.8, color: rules.map((rule) => Math.log(rule.lift)), colorscale: [[0, "#9cc3e4"], [1, "#08335a"]] },
  };
  const layout = {
    margin: { t: 10, r: 10, b: 45, l: 55 },
    dragmode: false,
    xaxis: { type: "log", title: { text: "Baskets" }, minorloglabels: "complete" },
    yaxis: { title: { text: "Confidence" }, tickformat: ".0%" },
  };
  const chart = await Plotly.react("scatter", [dots], layout, { displayModeBar: false, responsive: true });
  chart.removeAllListeners("plotly_click");
  chart.on("plotly_click", ({ points }) => {
    choose({ rule: rules[points[0].pointIndex].rule_id });
    byId("status").focus();
  });
}

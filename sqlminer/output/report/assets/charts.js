// The scatter and the matrix. Blue against orange, and light against dark, tell apart without red or green.

const INK = "#17263a";
const BLUE = "#0b62a4";
const ORANGE = "#d9770b";
const BLUES = [[0, "#9cc7e6"], [0.5, "#2f83c1"], [1, "#08264d"]];
const DIVERGING = [[0, "#b45a00"], [0.3, "#f3b870"], [0.5, "#e8e9e8"], [0.7, "#86b9de"], [1, "#08407e"]];
const MATRIX_ITEMS = 18;

// Plotly reads a few tags in its texts.
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const shortened = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

async function loadPlotly() {
  const packed = atob(byId("plotly").textContent);
  const bytes = new Uint8Array(packed.length);
  for (let i = 0; i < packed.length; i++) bytes[i] = packed.charCodeAt(i);
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  document.head.append(element("script", { textContent: await new Response(unpacked).text() }));
}

/** `handlers` maps Plotly's event names to functions. */
function plot(id, traces, layout, handlers) {
  const chart = byId(id);
  const shared = {
    width: chart.clientWidth,
    height: chart.clientHeight,
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: INK },
    hoverlabel: { bgcolor: "#fff", bordercolor: "#94a1b2", font: { color: INK }, align: "left" },
    hovermode: "closest",
    showlegend: false,
    dragmode: false,
  };
  Plotly.react(chart, traces, { ...shared, ...layout }, { displayModeBar: false, showTips: false });
  for (const [name, handler] of Object.entries(handlers)) {
    chart.removeAllListeners(name);
    chart.on(name, handler);
  }
}

/** A colour bar for values that are log2(lift). */
function liftBar(low, high) {
  const step = Math.max(1, Math.ceil((high - low) / 6));
  const powers = [];
  for (let power = Math.ceil(low / step) * step; power <= high; power += step) powers.push(power);
  const tickvals = powers.length > 1 ? powers : [low, high];
  const ticktext = tickvals.map((power) => times(2 ** power).replace(/\.0+×/, "×"));
  return { title: { text: "Lift" }, thickness: 10, outlinewidth: 0, len: 0.8, xpad: 4, tickvals, ticktext };
}

/** Round percentages for a logarithmic axis, thinned out as its span grows. */
function logTicks(values) {
  const span = Math.max(...values) / Math.min(...values);
  if (span < 4) return { tickformat: ".3~r", nticks: 5 };
  const digits = span < 40 ? [1, 2, 5] : span < 1000 ? [1, 3] : [1];
  const tickvals = [-6, -5, -4, -3, -2, -1, 0, 1, 2].flatMap((power) => digits.map((digit) => Number(`${digit}e${power}`)));
  return { tickvals, ticktext: tickvals.map((value) => `${value}%`) };
}

function drawScatter(rules) {
  const dots = [...rules].sort((a, b) => a.lift - b.lift);
  const colours = dots.map((rule) => Math.log2(rule.lift));
  const [low, high] = dots.length ? [colours[0], Math.max(colours.at(-1), colours[0] + 0.1)] : [0, 1];
  const trace = {
    type: "scatter",
    mode: "markers",
    x: dots.map((rule) => 100 * supportOf(rule)),
    y: dots.map((rule) => 100 * rule.confidence),
    hoverinfo: "text",
    hovertext: dots.map(
      (rule) =>
        `${escaped(shortened(labelsOf(rule.antecedent), 60))}<br>→ ${escaped(shortened(labelsOf(rule.consequent), 60))}` +
        `<br>${counted(rule.count, "order")}, confidence ${percent(rule.confidence)}, lift ${times(rule.lift)}`,
    ),
    marker: { size: dots.length > 500 ? 6 : 9, color: colours, colorscale: BLUES, cmin: low, cmax: high, colorbar: liftBar(low, high) },
    selectedpoints: state.picked && dots.flatMap((rule, place) => (state.picked.holds(rule) ? [place] : [])),
    selected: { marker: { color: ORANGE, size: 11 } },
  };
  const axis = (text) => ({ title: { text }, ticksuffix: "%", gridcolor: "#e9edf2", zeroline: false, automargin: true });
  const layout = {
    margin: { l: 56, r: 10, t: 8, b: 46 },
    xaxis: { ...axis("Support: share of all orders"), type: "log", ...logTicks(trace.x) },
    yaxis: axis("Confidence"),
    // On a touch screen, dragging scrolls the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "select",
    selections: [],
  };
  const pickDots = (event) => {
    if (!event?.points?.length) return;
    // Rules with the same numbers lie on one spot.
    const spots = new Set(event.points.map(({ pointIndex }) => `${dots[pointIndex].count} ${dots[pointIndex].confidence}`));
    pick("picked in the chart", (rule) => spots.has(`${rule.count} ${rule.confidence}`));
  };
  plot("scatter", [trace], layout, { plotly_click: pickDots, plotly_selected: pickDots });
}

function drawMatrix(rules) {
  const { segment, article } = state;
  const around = article === null ? [] : [article, ...companionsOf(article).map((companion) => companion.item)];
  const shown = rules.length || article !== null ? rules.flatMap(itemsOf) : segment.pairs.flatMap((pair) => pair.slice(0, 2));
  const isNarrow = byId("matrix").clientWidth < 420;
  const items = [...new Set([...around, ...shown])].slice(0, isNarrow ? 12 : MATRIX_ITEMS);
  const place = new Map(items.map((item, index) => [item, index]));
  const z = items.map(() => items.map(() => null));
  const hovertext = items.map(() => items.map(() => ""));
  let reach = 0.1;
  for (const [one, other, count] of segment.pairs) {
    if (!place.has(one) || !place.has(other)) continue;
    const [i, j, lift] = [place.get(one), place.get(other), pairLift(one, other, count)];
    z[i][j] = z[j][i] = Math.log2(lift);
    hovertext[i][j] = hovertext[j][i] =
      `${escaped(shortened(labelsOf([one, other]), 80))}<br>${counted(count, "order")}, lift ${times(lift)}`;
    // Past a lift of 16 the colour stays, or one rare pair would bleach all the others.
    reach = Math.min(4, Math.max(reach, Math.abs(z[i][j])));
  }
  const trace = {
    type: "heatmap", z, hovertext, hoverinfo: "text", hoverongaps: false, xgap: 2, ygap: 2,
    colorscale: DIVERGING, zmin: -reach, zmax: reach, colorbar: liftBar(-reach, reach),
  };
  const axis = {
    tickvals: [...items.keys()],
    ticktext: items.map((item) => escaped(shortened(labelOf(item), isNarrow ? 12 : 18))),
    tickfont: { size: 11 }, ticks: "", showgrid: false, zeroline: false, automargin: true,
  };
  const layout = {
    margin: { l: 10, r: 10, t: 8, b: 10 },
    xaxis: { ...axis, tickangle: -50 },
    yaxis: { ...axis, autorange: "reversed" },
  };
  const pickPair = ({ points: [cell] }) => {
    const pair = [items[cell.y], items[cell.x]];
    pick(`with ${labelsOf(pair)}`, (rule) => pair.every((item) => itemsOf(rule).includes(item)));
  };
  plot("matrix", [trace], layout, { plotly_click: pickPair });
}

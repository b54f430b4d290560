// The network of articles. Plotly draws it, but has no layout for graphs.

/** Arrows from the if side's articles to the then side's, from the strongest rules that fit. */
function graphOf(rules, mostItems) {
  const clear = new Set(
    state.segment.pairs.filter(([, , , isInFinding]) => isInFinding).flatMap(([one, other]) => [`${one} ${other}`, `${other} ${one}`]),
  );
  const all = rules.flatMap((rule) =>
    rule.antecedent.flatMap((from) => rule.consequent.map((to) => ({ from, to, key: `${from} ${to}`, rule }))),
  );
  // An article that only rides along in a longer rule gets no arrow.
  const telling = all.filter(({ key, rule }) => itemsOf(rule).length === 2 || clear.has(key));
  const items = new Set();
  const arrows = new Map();
  for (const arrow of telling.length ? telling : all) {
    if (items.size + !items.has(arrow.from) + !items.has(arrow.to) > mostItems) continue;
    items.add(arrow.from).add(arrow.to);
    arrows.set(arrow.key, arrow);
    if (arrows.size >= 2 * mostItems) break;
  }
  return { items: [...items], arrows: [...arrows.values()] };
}

/** Places in pixels. Arrows pull and all articles push, sideways more, which leaves room for the names. */
function arranged({ items, arrows }, width, height) {
  const STRETCH = 1.7;
  const STEPS = 400;
  const [wide, high] = [(width - 110) / STRETCH / 2, (height - 56) / 2];
  const spacing = Math.min(110, 0.8 * Math.sqrt((4 * wide * high) / items.length));
  const turn = (index) => (2 * Math.PI * index) / items.length;
  const dots = new Map(
    items.map((item, index) => [item, { x: 0.7 * wide * Math.cos(turn(index)), y: 0.7 * high * Math.sin(turn(index)) }]),
  );
  const within = (value, most) => Math.max(-most, Math.min(most, value));
  const push = (dot, other, force) => {
    const [x, y] = [dot.x - other.x, dot.y - other.y];
    const distance = Math.max(Math.hypot(x, y), 0.1);
    dot.dx += (x / distance) * force(distance);
    dot.dy += (y / distance) * force(distance);
  };
  for (let step = STEPS; step > 0; step--) {
    for (const dot of dots.values()) {
      [dot.dx, dot.dy] = [-0.5 * spacing * (dot.x / wide) ** 3, -0.5 * spacing * (dot.y / high) ** 3];
      for (const other of dots.values()) if (other !== dot) push(dot, other, (distance) => spacing * (spacing / distance) ** 2 / 3);
    }
    for (const { from, to } of arrows) {
      const pull = (distance) => Math.min(0, 0.75 * spacing - distance) / 2;
      push(dots.get(from), dots.get(to), pull);
      push(dots.get(to), dots.get(from), pull);
    }
    const stride = (20 * step) / STEPS;
    for (const dot of dots.values()) {
      dot.x = within(dot.x + within(dot.dx / 5, stride), wide);
      dot.y = within(dot.y + within(dot.dy / 5, stride), high);
    }
  }
  return new Map([...dots].map(([item, dot]) => [item, { x: dot.x * STRETCH, y: dot.y }]));
}

function drawNetwork(rules) {
  const { clientWidth: width, clientHeight: height } = byId("network");
  const graph = graphOf(rules, Math.max(12, Math.min(32, Math.round(width / 34))));
  const places = arranged(graph, width, height);
  const countOf = (item) => state.segment.items[item].count;
  const most = Math.max(...graph.items.map(countOf));
  const size = (item) => 9 + (width < 500 ? 7 : 15) * Math.sqrt(countOf(item) / most);
  const trace = {
    type: "scatter",
    mode: "markers+text",
    x: graph.items.map((item) => places.get(item).x),
    y: graph.items.map((item) => places.get(item).y),
    text: graph.items.map((item) => escaped(shortened(labelOf(item), width < 500 ? 14 : 20))),
    textposition: "bottom center",
    textfont: { shadow: "0 0 3px #fff, 0 0 3px #fff, 0 0 3px #fff" },
    hoverinfo: "text",
    hovertext: graph.items.map((item) => `${escaped(labelOf(item))}<br>${counted(countOf(item), "order")}`),
    marker: {
      size: graph.items.map(size),
      color: graph.items.map((item) => (item === state.article ? ORANGE : BLUE)),
      opacity: 1,
    },
    cliponaxis: false,
  };
  // One trace for all the arrows: each is a tail, a head and a gap.
  const ends = (side) => graph.arrows.flatMap(({ from, to }) => [places.get(from)[side], places.get(to)[side], null]);
  const arrows = {
    type: "scatter",
    mode: "lines+markers",
    x: ends("x"),
    y: ends("y"),
    hoverinfo: "skip",
    line: { color: "#b3bfcd", width: 1.3 },
    marker: {
      symbol: "arrow",
      angleref: "previous",
      color: "#6f8096",
      opacity: 1,
      line: { width: 0 },
      size: graph.arrows.flatMap(() => [0, 10, 0]),
      standoff: graph.arrows.flatMap(({ to }) => [0, size(to) / 2 + 1, 0]),
    },
  };
  const axis = (length, shift) => ({ visible: false, range: [shift - length / 2, shift + length / 2] });
  const layout = { margin: { l: 0, r: 0, t: 0, b: 0 }, xaxis: axis(width, 0), yaxis: axis(height, -8) };
  plot("network", [arrows, trace], layout, { plotly_click: ({ points }) => followArticle(graph.items[points[0].pointIndex]) });
}

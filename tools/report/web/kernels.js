// A run's kernels: a tile for each family, and for the chosen one its charts and its table.

const familyKey = (f) => [f.op, f.backend, f.type, f.settings].filter(Boolean).join("/");
const shapeText = (problem) => problem.shape.join("\u00d7");
const problemText = (problem) => `${problem.layout} ${shapeText(problem)}`;
const sideOfPeer = (ratio) => (ratio < 0.995 ? "behind" : "faster");

/** A family of the data, with its cases looked up and a colour for each kernel. */
function familyView(run, family, cases) {
  const names = [...family.kernels, ...family.peers];
  const caseOf = (problem, kernel) => cases.get(problem.kernels[kernel]?.case);
  const unit = { "FLOP/s": "FLOP/s", bytes_per_second: "B/s" }[family.rate];
  const speed = (problem, kernel) => {
    const c = caseOf(problem, kernel);
    return (unit ? c?.counters[family.rate] : c?.seconds && 1 / c.seconds) || null;
  };
  // The kernel that wins most gets the first colour and the boldest line.
  const wins = groupBy(family.problems, (problem) => problem.winner);
  const ranked = [...family.kernels].sort((a, b) => (wins.get(b)?.length ?? 0) - (wins.get(a)?.length ?? 0));
  const leader = ranked[0];
  const order = [leader, ...family.kernels.filter((kernel) => kernel !== leader)];
  const colour = (kernel) => order.includes(kernel) ? seriesColour(order.indexOf(kernel))
    : [ink("text"), "#7d8597", "#a39382", "#6c8ea0"][family.peers.indexOf(kernel) % 4];
  return { ...family, names, caseOf, speed, unit: unit ?? "calls/s", colour, leader, limits: run.limits };
}

function familyTile(run, family) {
  const summary = run.summary.findLast((s) => familyKey(s) === familyKey(family));
  const label = element("small", `${family.op}/${family.backend} `, element("b", family.type), ` ${family.settings}`);
  if (!summary) {
    return element("button.tile", label, element("strong.muted", String(family.problems.length)),
      element("small", family.exact_counts ? "shapes, exact counts" : "shapes, no peer"));
  }
  return element("button.tile", label,
    element(`strong.${sideOfPeer(summary.geomean)}`, formatFactor(summary.geomean)),
    element("small", `${counted(summary.shapes, "shape")}, worst ${formatFactor(summary.worst)}`));
}

function peerCard(view, unordered) {
  const work = (problem) => problem.shape.reduce((a, b) => a * b);
  const problems = [...unordered].sort((a, b) => work(a) - work(b));
  const oneLayout = problems.every((problem) => problem.layout === problems[0].layout);
  const labels = problems.map(oneLayout ? shapeText : problemText);
  const bars = problems.length <= 8;
  const box = plot("Each kernel's speed on each shape");
  const draw = (relative) => {
    const value = (p, kernel) => (relative ? p.kernels[kernel]?.ratio ?? null : view.speed(p, kernel));
    const datasets = (relative ? view.kernels : view.names).map((kernel) => {
      const strong = kernel === view.leader || view.peers.includes(kernel);
      return series(kernel, view.colour(kernel) + (strong || bars ? "" : "88"), problems.map((p) => value(p, kernel)),
        bars ? { borderWidth: 0, borderRadius: 3, maxBarThickness: 40 }
          : { borderWidth: problems.length > 100 ? 0 : strong ? 2.5 : 1, pointRadius: strong ? 3 : 2 });
    });
    if (relative) {
      const peer = view.peers.length === 1 ? view.peers[0] : "best peer";
      datasets.unshift(guide(peer, ink("text"), problems.map(() => 1), { borderDash: [6, 4] }));
    }
    const format = relative ? (v) => `${Number(v.toPrecision(3))}\u00d7` : (v) => withPrefix(v, view.unit, true);
    box.draw({
      type: bars ? "bar" : "line", labels, datasets,
      x: { grid: { display: false }, offset: bars, ticks: { font: { size: 11 }, maxRotation: 40, autoSkipPadding: 8 } },
      y: relative || bars ? linearAxis("", format, { beginAtZero: true }) : logAxis("", format),
      tip: (v, dataset) => `${dataset.label}: ${relative ? formatFactor(v) : withPrefix(v, view.unit)}`,
    });
  };
  const hasPeer = problems.some((problem) => problem.ratio !== null);
  const modes = hasPeer ? ["ratio", "speed"] : ["speed"];
  const controls = chips(modes, (i) => draw(modes[i] === "ratio"), modes.indexOf(address.get("y")));
  const title = hasPeer ? `Kernels against ${view.peers.length === 1 ? view.peers[0] : "their best peer"}` : "Kernels";
  return card("peers", `${title}: ${familyKey(view)}`, "Shapes in order of work. Higher is faster.", controls, box);
}

function winnerCell(view, problems, kernels) {
  // A kernel that refuses a shape of the cell cannot win it against one that takes them all.
  const [best] = kernels.map((kernel) => {
    const taken = problems.filter((problem) => view.speed(problem, kernel));
    return { kernel, taken, speed: geomean(taken.map((problem) => view.speed(problem, kernel))) };
  }).sort((a, b) => b.taken.length - a.taken.length || b.speed - a.speed);
  if (!best?.taken.length) return element("td");
  const ratios = best.taken.map((problem) => problem.kernels[best.kernel].ratio).filter(Boolean);
  const ratio = ratios.length > 0 ? geomean(ratios) : null;
  const cell = element("td", element("b", best.kernel), formatFactor(ratio));
  const strength = Math.round(20 + 30 * Math.min(ratio ?? 1, 1.5));
  cell.style.background = `color-mix(in srgb, ${view.colour(best.kernel)} ${strength}%, var(--card))`;
  cell.title = problems.slice(0, 20).map(problemText).join("\n");
  return cell;
}

function winnersCard(view, problems) {
  const bin = (size) => 2 ** Math.ceil(Math.log2(Math.max(size, 1)));
  const bins = (axis) => [...new Set(problems.map((p) => bin(p.shape[axis])))].sort((a, b) => a - b);
  const cells = groupBy(problems, (p) => `${bin(p.shape[0])} ${bin(p.shape[1])}`);
  // A kernel that wins nearly everywhere would hide how the others divide the shapes.
  const leaderWins = problems.filter((problem) => problem.winner === view.leader).length;
  const dominant = view.kernels.length > 3 && leaderWins > 0.7 * problems.length;
  const entered = new Set(view.kernels.filter((kernel) => !dominant || kernel !== view.leader));
  const table = element("table.heat");
  const columns = bins(1);
  const draw = () => fill(table,
    element("thead", element("tr", element("th", "m \\ n"), columns.map((n) => element("th", n)))),
    element("tbody", bins(0).reverse().map((m) => element("tr", element("th", m),
      columns.map((n) => winnerCell(view, cells.get(`${m} ${n}`) ?? [], [...entered]))))));
  const toggles = view.kernels.map((kernel) => {
    const button = element("button", kernel);
    button.style.setProperty("--ink", view.colour(kernel));
    button.ariaPressed = entered.has(kernel);
    button.onclick = () => {
      if (!entered.delete(kernel)) entered.add(kernel);
      button.ariaPressed = entered.has(kernel);
      draw();
    };
    return button;
  });
  const caption = "The fastest of the kernels switched on and its ratio to the peer, for m and n up to these sizes.";
  return card("winners", "Winning kernel", caption, null, element("div.chips.toggles", toggles), element("div.scroll", draw()));
}

function shapesCard(view, problems) {
  const speedColumn = (kernel) => ({
    title: kernel, value: (p) => view.speed(p, kernel),
    show: (p) => {
      const status = view.caseOf(p, kernel)?.status;
      if (status !== "measured") return status && element(`span.${status}`, status);
      return element(kernel === p.winner ? "b" : "span", withPrefix(view.speed(p, kernel), ""));
    },
  });
  const errorColumn = (title, kernelOf) => {
    const value = (p) => view.caseOf(p, kernelOf(p))?.counters.error;
    return { title, value, show: (p) => value(p)?.toExponential(1) };
  };
  const columns = [
    { title: "shape", kind: "word", value: problemText }, ...view.names.map(speedColumn),
    { title: "winner", kind: "word", value: (p) => p.winner },
    { title: "vs peer", value: (p) => p.ratio, show: (p) => element(`b.${sideOfPeer(p.ratio)}`, formatFactor(p.ratio)) },
    { title: "of limit", value: (p) => p.share_of_limit, show: (p) => p.limit && `${Math.round(p.share_of_limit * 100)}% ${p.limit}` },
    errorColumn("error", (p) => p.winner), errorColumn("peer's error", (p) => p.best_peer),
  ];
  const search = (p) => `${p.layout} ${p.shape.join("x")} ${shapeText(p)} ${p.winner}`;
  return card("shapes", "Shapes", `In ${view.unit}; the median of the repetitions.`, null, ...grid(problems, columns, { search }));
}

function countsCard(view, problems) {
  const rows = problems.flatMap((problem) =>
    Object.keys(problem.kernels).map((kernel) => ({ problem, kernel, ...view.caseOf(problem, kernel) })));
  const columns = [
    { title: "shape", kind: "word", value: (row) => problemText(row.problem) },
    { title: "kernel", kind: "word", value: (row) => row.kernel },
    { title: "status", kind: "word", value: (row) => (row.status === "measured" ? null : row.status) },
    ...[...new Set(rows.flatMap((row) => Object.keys(row.counts)))].map((key) =>
      ({ title: key, value: (row) => row.counts[key], show: (row) => row.counts[key]?.toLocaleString("en") })),
  ];
  return card("counts", `Exact counts: ${familyKey(view)}`, "Lower is better. These are not device timings.", null,
    ...grid(rows, columns, { search: (row) => row.name }));
}

function kernelSection(run) {
  if (!run?.families.length) return null;
  const cases = new Map(run.cases.map((c) => [c.name, c]));
  const cards = element("div.stack");
  const layoutChoice = element("div");
  const showCards = (view, problems) => {
    for (const canvas of cards.querySelectorAll("canvas")) Chart.getChart(canvas)?.destroy();
    if (view.exact_counts) return fill(cards, countsCard(view, problems));
    return fill(cards, peerCard(view, problems),
      element("div.pair", view.kernels.length > 1 && winnersCard(view, problems), rooflineCard(view, problems)),
      shapesCard(view, problems));
  };
  const showFamily = (index) => {
    const view = familyView(run, run.families[index], cases);
    const layouts = [...groupBy(view.problems, (problem) => problem.layout)];
    const choices = layouts.length > 1 ? [["all layouts", view.problems], ...layouts] : layouts;
    const labels = choices.map(([label]) => label);
    const first = address.has("layout") ? labels.indexOf(address.get("layout")) : Number(layouts.length > 1 && view.problems.length > 60);
    fill(layoutChoice, chips(labels, (i) => showCards(view, choices[i][1]), first));
  };
  // The page opens on the family that has the most to show.
  const weights = run.families.map((f) => familyKey(f) === address.get("family") ? Infinity
    : f.problems.length * f.kernels.length * (f.peers.length > 0 ? 100 : 1));
  const tiles = oneOf(run.families.map((family) => familyTile(run, family)), weights.indexOf(extent(weights)[1]), showFamily);
  const caption = run.summary.length > 0 && element("p.muted", "The best kernel of each shape against its best peer, geometric mean:");
  return element("div.stack", element("div.controls", caption), element("div.tiles", tiles), layoutChoice, cards);
}

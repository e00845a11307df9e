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
  const ranked = [...family.kernels].sort(
    (a, b) => (wins.get(b)?.length ?? 0) - (wins.get(a)?.length ?? 0),
  );
  const leader = ranked[0];
  const order = [leader, ...family.kernels.filter((kernel) => kernel !== leader)];
  const colour = (kernel) =>
    order.includes(kernel)
      ? seriesColour(order.indexOf(kernel))
      : [ink("text"), "#7d8597", "#a39382", "#6c8ea0"][family.peers.indexOf(kernel) % 4];
  return {
    ...family,
    names,
    caseOf,
    speed,
    unit: unit ?? "calls/s",
    colour,
    leader,
    limits: run.limits,
  };
}

function familyTile(run, family) {
  const summary = run.summary.findLast((s) => familyKey(s) === familyKey(family));
  const label = element(
    "small",
    `${family.op}/${family.backend} `,
    element("b", family.type),
    ` ${family.settings}`,
  );
  if (!summary) {
    return element(
      "button.tile",
      label,
      element("strong.muted", String(family.problems.length)),
      element("small", family.exact_counts ? "shapes, exact counts" : "shapes, no peer"),
    );
  }
  return element(
    "button.tile",
    label,
    element(`strong.${sideOfPeer(summary.geomean)}`, formatFactor(summary.geomean)),
    element("small", `${counted(summary.shapes, "shape")}, worst ${formatFactor(summary.worst)}`),
  );
}

function kernelSection(run) {
  if (!run?.families.length) return null;
  const cases = new Map(run.cases.map((c) => [c.name, c]));
  const cards = element("div.stack");
  const layoutChoice = element("div");
  const showCards = (view, problems) => {
    for (const canvas of cards.querySelectorAll("canvas")) Chart.getChart(canvas)?.destroy();
    if (view.exact_counts) return fill(cards, countsCard(view, problems));
    return fill(
      cards,
      peerCard(view, problems),
      element(
        "div.pair",
        view.kernels.length > 1 && winnersCard(view, problems),
        rooflineCard(view, problems),
      ),
      shapesCard(view, problems),
    );
  };
  const showFamily = (index) => {
    const view = familyView(run, run.families[index], cases);
    const layouts = [...groupBy(view.problems, (problem) => problem.layout)];
    const choices = layouts.length > 1 ? [["all layouts", view.problems], ...layouts] : layouts;
    const labels = choices.map(([label]) => label);
    const first = address.has("layout")
      ? labels.indexOf(address.get("layout"))
      : Number(layouts.length > 1 && view.problems.length > 60);
    fill(
      layoutChoice,
      chips(labels, (i) => showCards(view, choices[i][1]), first),
    );
  };
  // The page opens on the family that has the most to show.
  const weights = run.families.map((f) =>
    familyKey(f) === address.get("family")
      ? Infinity
      : f.problems.length * f.kernels.length * (f.peers.length > 0 ? 100 : 1),
  );
  const tiles = oneOf(
    run.families.map((family) => familyTile(run, family)),
    weights.indexOf(extent(weights)[1]),
    showFamily,
  );
  const caption =
    run.summary.length > 0 &&
    element("p.muted", "The best kernel of each shape against its best peer, geometric mean:");
  return element(
    "div.stack",
    element("div.controls", caption),
    element("div.tiles", tiles),
    layoutChoice,
    cards,
  );
}

// The page of a verdict. Its words and its order come from the program, as in the other formats.

const { verdict, view } = data;
const verdictRows = view.order.map((i) => ({ ...verdict.cases[i], words: view.figures[i] }));
const outcomeInk = (c) =>
  ink(
    { slower: "bad", failed: "bad", faster: "good", inconclusive: "doubt" }[c.verdict] ?? "muted",
  );

// Every interval is drawn on one logarithmic scale, which stops at a factor of two.
const reach = Math.min(
  Math.LN2,
  1.1 *
    extent([
      2 * Math.log1p(verdict.threshold),
      0.01,
      ...verdictRows
        .flatMap((c) => [c.ratio, c.low, c.high])
        .filter((r) => r > 0)
        .map((r) => Math.abs(Math.log(r))),
    ])[1],
);

function intervalBar(c) {
  if (c.ratio === null) return null;
  const place = (ratio) =>
    50 + 50 * Math.max(-1, Math.min(1, Math.log(Math.max(ratio, 0)) / reach));
  const mark = (kind, from, to) => {
    const node = element(`i.${kind}`);
    node.style.left = `${place(from)}%`;
    if (to !== undefined) node.style.width = `${place(to) - place(from)}%`;
    return node;
  };
  return element(
    `div.interval.${c.verdict}`,
    mark("band", 1 / (1 + c.threshold), 1 + c.threshold),
    mark("zero", 1),
    c.low !== null && mark("range", c.low, c.high ?? Infinity),
    mark("point", c.ratio),
  );
}

function samplesCard() {
  const box = plot("The samples of the chosen case on both sides");
  const caption = element("code");
  const node = card("samples", "Samples", caption, null, box);
  node.choose = (c) => {
    const unit = ["", "real_time", "cpu_time"].includes(c.metric) ? "s" : "";
    const side = (label, colour, values) =>
      series(
        label,
        colour,
        values.map((y, i) => ({ x: i + 1, y })),
        { pointRadius: 4 },
      );
    fill(caption, c.name);
    box.draw({
      datasets: [
        side("base", "#8a93a6", c.base_samples),
        side("new", seriesColour(0), c.new_samples),
      ],
      x: linearAxis("sample", (v) => (Number.isInteger(v) ? v : null), {
        offset: true,
        bounds: "data",
      }),
      y: linearAxis(c.metric, (v) => withPrefix(v, unit), { grace: "10%" }),
      tip: (point, dataset) => `${dataset.label}: ${unit ? formatSeconds(point.y) : point.y}`,
    });
  };
  return node;
}

function overviewCard(onPick) {
  const points = verdictRows
    .filter((c) => c.ratio > 0 && c.base_seconds > 0)
    .map((c) => ({ x: c.base_seconds, y: c.ratio, c }));
  if (points.length === 0) return null;
  const [least, most] = extent(points.map((point) => point.x));
  const [low, high] = extent([
    ...points.map((point) => point.y),
    1 / (1 + verdict.threshold),
    1 + verdict.threshold,
  ]);
  const level = (label, y) =>
    guide(
      label,
      ink("muted"),
      [least / 2, most * 2].map((x) => ({ x, y })),
      { borderDash: [4, 4], borderWidth: 1 },
    );
  const groups = [...groupBy(points, ({ c }) => (c.gated ? c.verdict : "not gated"))].map(
    ([label, group]) =>
      series(
        label,
        label === "not gated"
          ? "#8a93a655"
          : outcomeInk(group[0].c) + (label === "same" ? "99" : ""),
        group,
      ),
  );
  const box = plot("Each case's change against its time");
  box.draw({
    datasets: [
      ...groups,
      level("threshold", 1 + verdict.threshold),
      level("", 1 / (1 + verdict.threshold)),
    ],
    x: logAxis("base time", (v) => withPrefix(v, "s", true), { min: least / 2, max: most * 2 }),
    y:
      high / low > 5
        ? logAxis("", formatChange, { min: low / 1.2, max: high * 1.2 })
        : linearAxis("", formatChange, { grace: "5%" }),
    tip: ({ c }) => `${c.name}: ${c.words.change}`,
    onPick: ({ c }) => onPick(c),
  });
  return card(
    "overview",
    "Every change",
    "Higher is slower. Choose a point or a row to see its samples.",
    null,
    box,
  );
}

function changesCard(onPick) {
  const label = (c) =>
    c.accepted !== null && !c.fails_gate
      ? "accepted"
      : c.gated || c.fails_gate
        ? c.verdict
        : "not gated";
  const columns = [
    {
      title: "verdict",
      kind: "word",
      value: label,
      show: (c) => element(`span.pill.${label(c) === c.verdict ? c.verdict : "muted"}`, label(c)),
    },
    {
      title: "case",
      kind: "name",
      value: (c) => c.name,
      show: (c) => [c.name, element("small", c.words.remark)],
    },
    { title: "base", value: (c) => c.base_seconds ?? c.base_samples[0], show: (c) => c.words.base },
    { title: "new", value: (c) => c.new_seconds ?? c.new_samples[0], show: (c) => c.words.new },
    {
      title: "change",
      value: (c) => c.ratio,
      show: (c) => [element(`b.${c.verdict}`, c.words.change), element("small", c.words.interval)],
    },
    { title: "interval", value: (c) => c.high ?? c.ratio, show: intervalBar },
  ];
  return card(
    "changes",
    "Cases",
    "The most urgent first. The grey band is the threshold.",
    null,
    ...grid(verdictRows, columns, {
      search: (c) => `${c.name} ${c.words.remark}`,
      facet: label,
      onPick,
      pageSize: 15,
    }),
  );
}

const sampled = verdictRows.find((c) => c.base_samples.length + c.new_samples.length > 0);
const samples = sampled && samplesCard();
samples?.choose(sampled);
const pickCase = (c) => {
  samples?.choose(c);
  samples?.scrollIntoView({ block: "nearest", behavior: "smooth" });
};
const command = verdict.verdict !== "pass" && verdict.reproduce;
show(
  masthead(
    "verdict",
    [element(`span.${verdict.verdict}`, view.title), `: ${view.tally}`],
    [
      ["base", verdict.base],
      ["new", verdict.new],
    ],
  ),
  element(
    "section.card",
    element(
      "div",
      element("p", verdict.reason),
      element("p.muted", view.method),
      command && element("pre", command),
    ),
  ),
  verdict.gate_changes.length > 0 &&
    card(
      "gate",
      element("span.inconclusive", "The gate itself changed"),
      "",
      null,
      element(
        "ul",
        verdict.gate_changes.map(({ file, what }) =>
          element("li", element("code", file), `: ${what}`),
        ),
      ),
    ),
  element("div.pair", overviewCard(pickCase), samples),
  changesCard(pickCase),
  notesCard(verdict.notes),
  kernelSection(data.run),
);

// The page of a history: a table of the cases, and the chosen one's runs with its fitted trend.

const isTimed = (c) => ["real_time", "cpu_time"].includes(c.metric);
const formatValue = (c, value) => withPrefix(value, isTimed(c) ? "s" : "");
const caseTitle = (c) => [c.name, !isTimed(c) && `[${c.metric}]`, c.machine && `(${c.machine})`].filter(Boolean).join(" ");
const formatSize = (change) => (change.ratio === null ? "from 0" : formatChange(change.ratio));
const changeInk = (change) => ink(change.kind === "unconfirmed" ? "doubt" : change.verdict === "slower" ? "bad" : "good");

/** Any slowdown outranks any speed-up; among its like, the larger change wins. */
const urgency = (change) => (change ? (change.verdict === "slower" ? 100 : 1) + Math.min(50, Math.abs(Math.log(change.ratio ?? 0))) : 0);
const trendRows = data.cases
  .map((c) => ({ ...c, changes: c.changes.concat(c.unconfirmed ?? []) }))
  .map((c) => ({ ...c, worst: [...c.changes].sort((a, b) => urgency(b) - urgency(a))[0] }))
  .sort((a, b) => urgency(b.worst) - urgency(a.worst));
const stateOf = ({ worst }) => (!worst ? "steady" : worst.kind === "unconfirmed" ? worst.kind : worst.verdict);

/** A dot for each run and the fitted line, on a scale of at least 20% so that noise lies flat. */
function thumbnail(c) {
  const canvas = Object.assign(element("canvas"), { width: 320, height: 56, ariaHidden: true });
  canvas.style.cssText = "width:160px;height:28px;vertical-align:middle";
  const [low, high] = extent(c.fit.map(([, value]) => value));
  const span = Math.max(1.6 * (high - low), 0.2 * low) || 1;
  const place = (run, value) => [4 + 312 * run / Math.max(data.runs.length - 1, 1), 28 - 56 * (value - (low + high) / 2) / span];
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#8a93a677";
  c.values.forEach((value, i) => pen.fillRect(...place(c.runs[i], value), 2, 2));
  Object.assign(pen, { strokeStyle: c.worst ? changeInk(c.worst) : seriesColour(0), lineWidth: 3 });
  for (const [run, value] of c.fit) pen.lineTo(...place(run, value));
  pen.stroke();
  return canvas;
}

function trendCard() {
  const box = plot("The chosen case's value in each run, and its trend");
  const caption = element("code");
  const list = element("ul");
  const node = card("trend", "Trend", caption, null, box, list);
  node.choose = (c) => {
    const marks = c.changes.map((change) => guide("", changeInk(change),
      [{ x: change.kind === "creep" ? change.from_run : change.run - 1, y: change.before }, { x: change.run, y: change.after }],
      { borderWidth: 4 }));
    const [low, high] = extent(c.values);
    const axis = low > 0 && high / low > 5 ? logAxis : linearAxis;
    fill(caption, caseTitle(c));
    fill(list, c.changes.slice(0, 50).map((change) => element("li", element(`b.${change.verdict}`, formatSize(change)),
      ` ${change.kind}, ${formatValue(c, change.before)} \u2192 ${formatValue(c, change.after)}, in `, element("code", change.range))));
    box.draw({
      datasets: [...marks, guide("trend", seriesColour(0), c.fit.map(([x, y]) => ({ x, y }))),
        series(c.controlled ? "runs, scaled by their control" : "runs", "#8a93a6aa", c.values.map((y, i) => ({ x: c.runs[i], y })))],
      x: linearAxis("", (run) => data.runs[run]?.label ?? null, { min: 0, max: data.runs.length - 1 }),
      y: axis(c.metric, (value) => formatValue(c, value), { grace: "5%" }),
      tip: ({ x, y }) => `${formatValue(c, y)}: ${data.runs[x].label} ${data.runs[x].date ?? ""}`,
    });
  };
  return node;
}

const trend = trendCard();
const pills = { steady: "same", unconfirmed: "inconclusive" };
const trendColumns = [
  { title: "state", kind: "word", value: stateOf, show: (c) => element(`span.pill.${pills[stateOf(c)] ?? stateOf(c)}`, stateOf(c)) },
  { title: "case", kind: "name", value: caseTitle },
  { title: "latest", value: (c) => c.values.at(-1), show: (c) => formatValue(c, c.values.at(-1)) },
  { title: "change", value: (c) => c.worst && (c.worst.ratio ?? Infinity),
    show: ({ worst }) => worst && [element(`b.${worst.verdict}`, formatSize(worst)), element("small", worst.kind)] },
  { title: "commits", kind: "name", value: (c) => c.worst?.range },
  { title: "noise", value: (c) => c.noise, show: (c) => `${(100 * c.noise).toFixed(1)}%` },
  { title: "trend", value: (c) => c.fit.at(-1)[1] / c.fit[0][1], show: thumbnail },
];
const pickTrend = (c) => {
  trend.choose(c);
  trend.scrollIntoView({ block: "nearest", behavior: "smooth" });
};
trend.choose(trendRows[0]);
show(
  masthead("history", data.summary, [["folder", data.source], ["runs", `${data.runs.length}, by ${data.order}`],
    ["from", data.runs[0].label], ["to", data.runs.at(-1).label]]),
  trend,
  card("cases", "Cases", "The worst change first. Choose a row to see its runs.", null,
    ...grid(trendRows, trendColumns, { search: (c) => `${caseTitle(c)} ${c.worst?.range ?? ""}`, facet: stateOf, onPick: pickTrend, pageSize: 15 })),
  notesCard(data.notes));

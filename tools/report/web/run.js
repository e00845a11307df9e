// The page of `flopgate report`.

/** Any project's cases: a line for each benchmark over its first numeric argument, if it has one. */
function drawTimes(box, cases) {
  const timed = cases.filter((c) => c.seconds > 0);
  const points = timed.flatMap((c) => {
    const [, before, size, after] = /^(.*?\/(?:[^/]*:)?)(\d+)((?:\/.*)?)$/.exec(c.name) ?? [];
    return size > 0
      ? [{ line: `${before}N${after}`, x: Number(size), y: c.seconds, name: c.name }]
      : [];
  });
  const lines = [...groupBy(points, (point) => point.line)].filter(([, line]) => line.length > 1);
  const y = logAxis("", (v) => withPrefix(v, "s", true));
  if (lines.length > 0) {
    const datasets = lines.slice(0, PALETTE.length).map(([label, line], i) =>
      series(
        label,
        seriesColour(i),
        line.sort((a, b) => a.x - b.x),
        { showLine: true },
      ),
    );
    const x = logAxis(
      lines.length > datasets.length
        ? `N (the first ${datasets.length} of ${lines.length} benchmarks)`
        : "N",
      (v) => withPrefix(v, "", true),
    );
    return box.draw({ datasets, x, y, tip: (point) => `${point.name}: ${formatSeconds(point.y)}` });
  }
  const slowest = timed.sort((a, b) => b.seconds - a.seconds).slice(0, 30);
  return box.draw({
    type: "bar",
    labels: slowest.map((c) => c.name),
    y,
    tip: formatSeconds,
    datasets: [
      series(
        "",
        seriesColour(0),
        slowest.map((c) => c.seconds),
        { maxBarThickness: 60 },
      ),
    ],
    x: {
      grid: { display: false },
      title: { display: timed.length > 30, text: "The 30 slowest" },
      ticks: { callback: (i) => slowest[i].name.replace(/^(.{12}).{4,}(.{16})$/u, "$1\u2026$2") },
    },
  });
}

function casesCards(run) {
  const box = run.families.length === 0 && plot("The time of each case");
  const keys = [
    ...groupBy(
      run.cases.flatMap((c) => Object.keys(c.counters)),
      (key) => key,
    ),
  ]
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, 6)
    .map(([key]) => key);
  const counterColumn = (key) => ({
    title: key,
    value: (c) => c.counters[key],
    show: ({ counters: { [key]: value } }) => {
      if (Number.isInteger(value) && Math.abs(value) < 1e7) return value.toLocaleString("en");
      return Math.abs(value) < 1 ? value.toPrecision(2) : withPrefix(value, "");
    },
  });
  const columns = [
    {
      title: "case",
      kind: "name",
      value: (c) => c.name,
      show: (c) => [c.name, element("small", c.message)],
    },
    {
      title: "status",
      kind: "word",
      value: (c) => (c.status === "measured" ? null : c.status),
      show: (c) => c.status !== "measured" && element(`span.pill.${c.status}`, c.status),
    },
    { title: "time", value: (c) => c.seconds, show: (c) => formatSeconds(c.seconds) },
    {
      title: "spread",
      value: (c) => c.spread,
      show: (c) => c.spread !== null && `${(c.spread * 100).toFixed(1)}%`,
    },
    ...keys.map(counterColumn),
  ];
  const failedFirst = [...run.cases].sort(
    (a, b) => (b.status === "failed") - (a.status === "failed"),
  );
  const table = grid(failedFirst, columns, {
    search: (c) => `${c.name} ${c.message}`,
    facet: (c) => c.status,
    onFilter: (cases) => box && drawTimes(box, cases),
  });
  return [
    box && card("times", "Time", "Follows the filter of the table. Lower is faster.", null, box),
    card("cases", "All cases", "The median of the repetitions.", null, ...table),
  ];
}

const failures = data.cases.filter((c) => c.status === "failed").length;
const devices = [
  ...new Set(data.families.map((family) => data.facts[family.backend]).filter(Boolean)),
];
show(
  masthead(
    "report",
    [
      devices.join(", ") || data.source.split("/").pop(),
      failures > 0 && element("span.fail", `: ${counted(failures, "case")} failed`),
    ].filter(Boolean),
    [
      ["cases", data.cases.length.toLocaleString("en")],
      ...Object.entries(data.facts).filter(([, value]) => !devices.includes(value)),
    ],
  ),
  kernelSection(data),
  casesCards(data),
  notesCard(data.notes),
);

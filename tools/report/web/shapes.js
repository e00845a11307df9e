// A family's table: a row for each shape.

function shapesCard(view, problems) {
  const speedColumn = (kernel) => ({
    title: kernel,
    value: (p) => view.speed(p, kernel),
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
    { title: "shape", kind: "word", value: problemText },
    ...view.names.map(speedColumn),
    { title: "winner", kind: "word", value: (p) => p.winner },
    {
      title: "vs peer",
      value: (p) => p.ratio,
      show: (p) => element(`b.${sideOfPeer(p.ratio)}`, formatFactor(p.ratio)),
    },
    {
      title: "of limit",
      value: (p) => p.share_of_limit,
      show: (p) => p.limit && `${Math.round(p.share_of_limit * 100)}% ${p.limit}`,
    },
    errorColumn("error", (p) => p.winner),
    errorColumn("peer's error", (p) => p.best_peer),
  ];
  const search = (p) => `${p.layout} ${p.shape.join("x")} ${shapeText(p)} ${p.winner}`;
  return card(
    "shapes",
    "Shapes",
    `In ${view.unit}; the median of the repetitions.`,
    null,
    ...grid(problems, columns, { search }),
  );
}

function countsCard(view, problems) {
  const rows = problems.flatMap((problem) =>
    Object.keys(problem.kernels).map((kernel) => ({
      problem,
      kernel,
      ...view.caseOf(problem, kernel),
    })),
  );
  const columns = [
    { title: "shape", kind: "word", value: (row) => problemText(row.problem) },
    { title: "kernel", kind: "word", value: (row) => row.kernel },
    {
      title: "status",
      kind: "word",
      value: (row) => (row.status === "measured" ? null : row.status),
    },
    ...[...new Set(rows.flatMap((row) => Object.keys(row.counts)))].map((key) => ({
      title: key,
      value: (row) => row.counts[key],
      show: (row) => row.counts[key]?.toLocaleString("en"),
    })),
  ];
  return card(
    "counts",
    `Exact counts: ${familyKey(view)}`,
    "Lower is better. These are not device timings.",
    null,
    ...grid(rows, columns, { search: (row) => row.name }),
  );
}

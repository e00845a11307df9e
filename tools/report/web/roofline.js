// Speed against arithmetic intensity, under the limits that the same run measured.

function rooflineCard(view, problems) {
  const threads = /(?:^|\/)threads:(\d+)/.exec(view.settings)?.[1] ?? "";
  const limits = view.limits.filter((l) => l.backend === view.backend && l.threads === threads);
  const peaks = limits.filter((l) => l["FLOP/s"] && l.subject === view.type);
  const bandwidths = limits.filter((l) => l.bytes_per_second);
  const datasets = view.names.map((kernel) => {
    const points = problems.flatMap((problem) => {
      const { "FLOP/s": y, bytes_per_second: bytes } = view.caseOf(problem, kernel)?.counters ?? {};
      return y > 0 && bytes > 0 ? [{ x: y / bytes, y, problem }] : [];
    });
    const strong = kernel === view.leader || view.peers.includes(kernel);
    return series(kernel, view.colour(kernel) + (strong ? "" : "77"), points, {
      pointStyle: view.peers.includes(kernel) ? "rectRot" : "circle",
      pointRadius: strong ? 3.5 : 2.5,
      order: strong ? 0 : 1,
    });
  });
  const points = datasets.flatMap((dataset) => dataset.data);
  if (points.length === 0) return null;
  if (peaks.length + bandwidths.length === 0) {
    return card("roofline", "Roofline", "This run measured no limit for these cases.", null);
  }

  const top = extent(peaks.map((l) => l["FLOP/s"]))[1];
  const widest = extent(bandwidths.map((l) => l.bytes_per_second))[1];
  const ridges = peaks.length > 0 ? bandwidths.map((l) => top / l.bytes_per_second) : [];
  const [least, most] = extent([...points.map((point) => point.x), ...ridges]);
  const [left, right] = [least / 2, most * 2];
  const dashes = [[], [6, 3], [2, 3], [9, 3, 2, 3]];
  const roof = (label, line, i) =>
    guide(label, ink("muted"), line, { borderDash: dashes[i % 4], order: 2 });
  const roofs = [
    ...peaks.map((l, i) => {
      const y = l["FLOP/s"];
      const start = widest > 0 ? Math.max(left, y / widest) : left;
      return roof(
        `${l.unit} ${withPrefix(y, "FLOP/s")}`,
        [
          { x: start, y },
          { x: right, y },
        ],
        i,
      );
    }),
    ...bandwidths.map((l, i) => {
      const line = [left, ridges[i] ?? right].map((x) => ({ x, y: x * l.bytes_per_second }));
      return roof(`${l.subject} ${withPrefix(l.bytes_per_second, "B/s")}`, line, i);
    }),
  ];
  const [lowest, highest] = extent(
    [...points, ...roofs.flatMap((r) => r.data)].map((point) => point.y),
  );
  const box = plot(
    "Each kernel's speed against its arithmetic intensity, under the machine's limits",
  );
  box.draw({
    datasets: [...datasets, ...roofs],
    x: logAxis("FLOP per byte", (v) => String(Number(v.toPrecision(3))), { min: left, max: right }),
    y: logAxis("", (v) => withPrefix(v, "FLOP/s", true), { min: lowest / 1.3, max: highest * 1.5 }),
    tip: (point, dataset) =>
      `${dataset.label} ${problemText(point.problem)}: ${withPrefix(point.y, "FLOP/s")}`,
  });
  return card(
    "roofline",
    "Roofline",
    "The limits were measured on the same machine, in the same run.",
    null,
    box,
  );
}

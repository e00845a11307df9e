// A family's kernels against their peers, shape by shape.

function peerCard(view, unordered) {
  const work = (problem) => problem.shape.reduce((a, b) => a * b);
  const problems = [...unordered].sort((a, b) => work(a) - work(b));
  const oneLayout = problems.every((problem) => problem.layout === problems[0].layout);
  const labels = problems.map(oneLayout ? shapeText : problemText);
  const bars = problems.length <= 8;
  const box = plot("Each kernel's speed on each shape");
  const draw = (relative) => {
    const value = (p, kernel) =>
      relative ? (p.kernels[kernel]?.ratio ?? null) : view.speed(p, kernel);
    const datasets = (relative ? view.kernels : view.names).map((kernel) => {
      const strong = kernel === view.leader || view.peers.includes(kernel);
      return series(
        kernel,
        view.colour(kernel) + (strong || bars ? "" : "88"),
        problems.map((p) => value(p, kernel)),
        bars
          ? { borderWidth: 0, borderRadius: 3, maxBarThickness: 64, categoryPercentage: 0.6 }
          : {
              borderWidth: problems.length > 100 ? 0 : strong ? 2.5 : 1,
              pointRadius: strong ? 3 : 2,
            },
      );
    });
    if (relative) {
      const peer = view.peers.length === 1 ? view.peers[0] : "best peer";
      const level = [0, 1].map((x) => ({ x, y: 1 }));
      datasets.unshift(guide(peer, ink("text"), level, { borderDash: [6, 4], xAxisID: "across" }));
    }
    const format = relative
      ? (v) => `${Number(v.toPrecision(3))}\u00d7`
      : (v) => withPrefix(v, view.unit, true);
    box.draw({
      type: bars ? "bar" : "line",
      labels,
      datasets,
      x: {
        grid: { display: false },
        offset: bars,
        ticks: { font: { size: 11 }, maxRotation: 50, autoSkip: problems.length > 48 },
      },
      y: relative || bars ? linearAxis("", format, { beginAtZero: true }) : logAxis("", format),
      tip: (v, dataset) =>
        `${dataset.label}: ${relative ? formatFactor(v) : withPrefix(v, view.unit)}`,
    });
  };
  const hasPeer = problems.some((problem) => problem.ratio !== null);
  const modes = hasPeer ? ["ratio", "speed"] : ["speed"];
  const controls = chips(modes, (i) => draw(modes[i] === "ratio"), modes.indexOf(address.get("y")));
  const title = hasPeer
    ? `Kernels against ${view.peers.length === 1 ? view.peers[0] : "their best peer"}`
    : "Kernels";
  return card(
    "peers",
    `${title}: ${familyKey(view)}`,
    "Shapes in order of work. Higher is faster.",
    controls,
    box,
  );
}

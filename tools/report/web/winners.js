// A heat map of the winning kernel over m and n.

function winnerCell(view, problems, kernels) {
  // A kernel that refuses a shape of the cell cannot win it against one that takes them all.
  const [best] = kernels
    .map((kernel) => {
      const taken = problems.filter((problem) => view.speed(problem, kernel));
      return { kernel, taken, speed: geomean(taken.map((problem) => view.speed(problem, kernel))) };
    })
    .sort((a, b) => b.taken.length - a.taken.length || b.speed - a.speed);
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
  const bins = (axis) =>
    [...new Set(problems.map((p) => bin(p.shape[axis])))].sort((a, b) => a - b);
  const cells = groupBy(problems, (p) => `${bin(p.shape[0])} ${bin(p.shape[1])}`);
  if (cells.size < 2) return null;
  // A kernel that wins nearly everywhere would hide how the others divide the shapes.
  const leaderWins = problems.filter((problem) => problem.winner === view.leader).length;
  const dominant = view.kernels.length > 3 && leaderWins > 0.7 * problems.length;
  const entered = new Set(view.kernels.filter((kernel) => !dominant || kernel !== view.leader));
  const table = element("table.heat");
  const columns = bins(1);
  const draw = () =>
    fill(
      table,
      element(
        "thead",
        element(
          "tr",
          element("th", "m \\ n"),
          columns.map((n) => element("th", n)),
        ),
      ),
      element(
        "tbody",
        bins(0)
          .reverse()
          .map((m) =>
            element(
              "tr",
              element("th", m),
              columns.map((n) => winnerCell(view, cells.get(`${m} ${n}`) ?? [], [...entered])),
            ),
          ),
      ),
    );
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
  const caption = "The fastest one switched on and its ratio to the peer, up to each m and n.";
  return card(
    "winners",
    "Winning kernel",
    caption,
    null,
    element("div.chips.toggles", toggles),
    element("div.scroll", draw()),
  );
}

// Chart.js in the page's colours, with the axes that the reports use.

/** A colour of page.css, such as "bad". */
const ink = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
const PALETTE = [
  "#2f6fed",
  "#f08c1a",
  "#17a589",
  "#d6469b",
  "#8f62e8",
  "#97a613",
  "#1eb0d8",
  "#c0563a",
];
const seriesColour = (index) => PALETTE[index % PALETTE.length];

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.color = ink("muted");
Chart.defaults.borderColor = ink("line");
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.interaction.intersect = false;
Object.assign(Chart.defaults.plugins.legend, { position: "top", align: "start" });
Object.assign(Chart.defaults.plugins.legend.labels, {
  usePointStyle: true,
  boxWidth: 7,
  boxHeight: 7,
});

/**
 * A box for a chart. `draw` replaces its chart: `tip` words a hovered point, and a dataset with
 * `guide` set is a reference line that stays out of the tooltips and, unless labelled, the legend.
 */
function plot(description) {
  const canvas = element("canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", description);
  const box = element("div.plot", canvas);
  box.draw = ({ type = "scatter", labels, datasets, x, y, tip, onPick }) => {
    Chart.getChart(canvas)?.destroy();
    const plugins = {
      legend: { labels: { filter: (item) => Boolean(item.text) } },
      tooltip: {
        filter: (item, index) => !item.dataset.guide && index < 8,
        callbacks: { label: (item) => tip(item.raw, item.dataset, item.dataIndex) },
      },
    };
    const onClick = (_, [hit]) => {
      const dataset = hit && datasets[hit.datasetIndex];
      if (dataset && !dataset.guide) onPick?.(dataset.data[hit.index]);
    };
    // An unseen axis, on which a level line spans the chart whatever the other one holds.
    const across = { type: "linear", axis: "x", display: false, offset: false, min: 0, max: 1 };
    new Chart(canvas, {
      type,
      data: { labels, datasets },
      options: { scales: { x, y, across }, plugins, onClick },
    });
  };
  return box;
}

function series(label, colour, points, more = {}) {
  return {
    label,
    data: points,
    borderColor: colour,
    backgroundColor: colour,
    borderWidth: 1.5,
    pointRadius: points.length > 400 ? 1.5 : 3,
    pointBorderWidth: 0,
    ...more,
  };
}

function guide(label, colour, points, more = {}) {
  return series(label, colour, points, {
    type: "line",
    guide: true,
    pointRadius: 0,
    pointHitRadius: 0,
    pointHoverRadius: 0,
    pointStyle: "line",
    pointBorderWidth: 2,
    ...more,
  });
}

function linearAxis(title, format, more = {}) {
  return {
    type: "linear",
    title: { display: Boolean(title), text: title },
    border: { display: false },
    ticks: { callback: (value) => format(value), maxTicksLimit: 8 },
    ...more,
  };
}

/** Ticks at 1, 2 and 5 of each decade, or sparser on a wide axis; the library's own on a narrow one. */
function logAxis(title, format, more = {}) {
  const afterBuildTicks = (axis) => {
    const decades = Math.log10(axis.max / axis.min);
    if (decades < 0.7) return;
    const ticks = [];
    for (let power = Math.floor(Math.log10(axis.min)); 10 ** power <= axis.max; power++) {
      for (const digit of decades > 3 ? [1] : [1, 2, 5]) ticks.push({ value: digit * 10 ** power });
    }
    axis.ticks = ticks.filter(({ value }) => value >= axis.min && value <= axis.max);
  };
  const axis = linearAxis(title, format, { type: "logarithmic", afterBuildTicks, ...more });
  Object.assign(axis.ticks, { maxTicksLimit: 12, major: { enabled: false } });
  return axis;
}

/** The least and the greatest of many values, too many to pass as arguments. */
const extent = (values) =>
  values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);

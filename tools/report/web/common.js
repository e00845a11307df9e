// What every page shares. Text from the data only ever becomes text nodes, never markup.

const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
/** Settings in the address, as in report.html#family=gemm/cuda/f32&card=peers. */
const address = new URLSearchParams(location.hash.slice(1));

/** An element. `tag` may carry classes, as in "div.card"; absent children are dropped. */
function element(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  return fill(node, ...children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat().filter((child) => child || child === 0));
  return node;
}

addEventListener("error", (event) => {
  main.prepend(element("p.card.fail.script-error", `This page failed: ${event.message}`));
});

function masthead(command, title, facts) {
  return element(
    "header",
    element("div.brand", `flopgate ${command}`),
    element("h1", title),
    element(
      "div.facts",
      facts.map(([label, value]) => element("span", `${label} `, element("b", value))),
    ),
  );
}

function card(id, title, caption, controls, ...body) {
  const heading = element("div", element("h2", title), element("p", caption));
  return Object.assign(element("section.card", element("header", heading, controls), ...body), {
    id,
  });
}

function notesCard(notes) {
  const items = notes.slice(0, 200).map((note) => element("li", note));
  if (notes.length > items.length) items.push(element("li", `${notes.length - items.length} more`));
  return notes.length > 0 && card("notes", "Notes", "", null, element("ul", items));
}

/** Fills the page, or shows only the card that the address names. */
function show(...parts) {
  fill(main, ...parts);
  const only = address.has("card") && document.getElementById(address.get("card"));
  if (only) fill(main, only);
}

/** Makes `buttons` a choice of one; `choose` is told its index, at once and on each change. */
function oneOf(buttons, first, choose) {
  const press = (index) => {
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", i === index));
    choose(index);
  };
  buttons.forEach((button, i) => button.addEventListener("click", () => press(i)));
  press(Math.max(first, 0));
  return buttons;
}

function chips(labels, choose, first = 0) {
  const buttons = oneOf(
    labels.map((label) => element("button", label)),
    first,
    choose,
  );
  return labels.length > 1 && element("div.chips", buttons);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const geomean = (values) =>
  Math.exp(values.reduce((sum, v) => sum + Math.log(v), 0) / values.length);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Three significant digits and an SI prefix; an axis drops trailing zeros with `terse`. */
function withPrefix(value, unit, terse = false) {
  if (value == null) return "";
  const rounded = Number(value.toPrecision(3));
  const thousands = rounded === 0 ? 0 : Math.floor(Math.log10(Math.abs(rounded)) / 3);
  const step = Math.max(-3, Math.min(unit === "s" ? 0 : 5, thousands));
  const digits = (rounded / 1000 ** step).toPrecision(3);
  const prefix = ["n", "\u00b5", "m", "", "k", "M", "G", "T", "P"][step + 3];
  return `${terse || digits.includes("e") ? Number(digits) : digits} ${prefix}${unit}`.trim();
}

const formatSeconds = (seconds) => withPrefix(seconds, "s");
const formatFactor = (ratio) =>
  ratio == null
    ? ""
    : `${ratio >= 0.1 && ratio < 10 ? ratio.toFixed(2) : Number(ratio.toPrecision(3))}\u00d7`;
const formatChange = (ratio) =>
  `${ratio >= 1 ? "+" : ""}${Number(((ratio - 1) * 100).toPrecision(3))}%`;

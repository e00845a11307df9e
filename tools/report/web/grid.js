// A table that sorts and filters. Only one page of rows is in the document, whatever their number.

/**
 * A column is {title, value(row), show(row)?, kind?}; `kind` is a class: name, word or words.
 * Options: `search(row)` is the text that the filter looks in, `facet(row)` a word to choose rows
 * by, `onPick(row)` makes rows selectable, and `onFilter(rows)` is told what the filters leave.
 */
function grid(rows, columns, { search, facet, onPick, onFilter, pageSize = 25 }) {
  const state = { words: [], facet: null, column: null, direction: 1, page: 0, chosen: null };
  const body = element("tbody");
  const pager = element("div.chips.pager");
  const collator = new Intl.Collator("en", { numeric: true });
  const texts = new Map(rows.map((row) => [row, search(row).toLowerCase()]));
  let shown = rows;
  columns = columns.filter((column) => rows.some((row) => (column.value(row) ?? "") !== ""));

  // Rows without a value go last in both directions.
  function compare(a, b) {
    if (a == null || b == null) return (a == null) - (b == null);
    return state.direction * (typeof a === "string" ? collator.compare(a, b) : a - b);
  }

  function select() {
    shown = rows.filter(
      (row) =>
        (state.facet === null || facet(row) === state.facet) &&
        state.words.every((word) => texts.get(row).includes(word)),
    );
    if (state.column) shown.sort((a, b) => compare(state.column.value(a), state.column.value(b)));
    turnTo(0);
  }

  function refilter(change) {
    Object.assign(state, change);
    select();
    onFilter?.(shown);
  }

  function line(row) {
    const cells = columns.map((c) =>
      element(c.kind ? `td.${c.kind}` : "td", (c.show ?? c.value)(row)),
    );
    const tr = element(row === state.chosen ? "tr.chosen" : "tr", cells);
    if (!onPick) return tr;
    const pick = () => {
      state.chosen = row;
      for (const other of body.children) other.classList.toggle("chosen", other === tr);
      onPick(row);
    };
    return Object.assign(tr, {
      tabIndex: 0,
      onclick: pick,
      onkeydown: (e) => e.key === "Enter" && pick(),
    });
  }

  function turnTo(page) {
    const first = page * pageSize;
    const last = Math.min(shown.length, first + pageSize);
    fill(body, shown.slice(first, last).map(line));
    const button = (label, to, disabled) =>
      Object.assign(element("button", label), { disabled, onclick: () => turnTo(to) });
    const paged = shown.length > pageSize;
    fill(
      pager,
      element(
        "span.muted",
        (paged ? `${first + 1}\u2013${last} of ` : "") + counted(shown.length, "row"),
      ),
      paged && [
        button("Previous", page - 1, page === 0),
        button("Next", page + 1, last === shown.length),
      ],
    );
  }

  const heads = columns.map((column) => {
    const head = element(column.kind ? "th.word" : "th", element("button", column.title));
    head.firstChild.onclick = () => {
      // Figures start with the largest, words with the first.
      state.direction = state.column === column ? -state.direction : column.kind ? 1 : -1;
      state.column = column;
      for (const other of heads) other.removeAttribute("aria-sort");
      head.setAttribute("aria-sort", state.direction > 0 ? "ascending" : "descending");
      select();
    };
    return head;
  });

  const input = Object.assign(element("input"), {
    type: "search",
    placeholder: "Filter by words",
    ariaLabel: "Filter",
  });
  input.oninput = () => refilter({ words: input.value.toLowerCase().split(/\s+/) });
  const facets = facet ? [...groupBy(rows, facet)] : [];
  const labels =
    facets.length > 1 ? facets.map(([word, members]) => `${word} ${members.length}`) : [];
  const choice = chips(["all", ...labels], (i) =>
    refilter({ facet: i === 0 ? null : facets[i - 1][0] }),
  );
  return [
    element("div.controls", input, choice, pager),
    element("div.scroll", element("table.grid", element("thead", element("tr", heads)), body)),
  ];
}

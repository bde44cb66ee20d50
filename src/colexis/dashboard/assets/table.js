// A table that sorts on a header click and renders more rows as it scrolls.

import { createHtml, addParameters, createWords } from "./dom.js";
import { getNextOrder } from "./sorting.js";

const BATCH_SIZE = 24;

const formatInteger = new Intl.NumberFormat("en").format;
const createBar = (share, label) =>
  createHtml("span", { class: "bar", style: `--share: ${Math.min(Math.max(share, 0), 1)}` }, label);

const FORMATTERS = {
  text: (value) => createWords(value),
  form: (value) => createWords(value),
  muted: (value) => createWords(value),
  state: (value) => createHtml("span", { "data-state": value }, value),
  count: formatInteger,
  ratio: (value, _, total) => [formatInteger(value), createHtml("span", { class: "muted" }, ` of ${formatInteger(total)}`)],
  bar: (value, max) => createBar(value / max, formatInteger(value)),
  score: (value, max) => createBar(value / max, value.toFixed(2)),
  rate: (value) => createBar(value, `${(100 * value).toFixed(1)}%`),
  decimal: (value) => value.toFixed(3),
  p: (value) => (+value < 1e-4 ? (+value).toExponential(1) : (+value).toPrecision(2)),
  // A value, with its interval after a line break.
  lines: (value) => value.split("\n").map((line, i) => createHtml(i ? "small" : "bdi", {}, line)),
  any: (value) => createWords([value].flat().map(abbreviate)),
};

// Abbreviates nodes and relationships in Cypher notation. The download has all their properties.
function abbreviate(value) {
  if (typeof value === "string") return value;
  if (value?.node && value.id) return `(${value.label ?? value.name} ${value.id})`;
  if (value?.relationship) return `[${value.language ?? value.relationship} ${value.forms ?? ""}]`;
  if (value?.nodes && value.relationships) return value.nodes.map(abbreviate).join("–");
  return JSON.stringify(value);
}

export function create(root) {
  let data, allRows, rows, columns, order, hasScrolled;

  const head = createHtml("tr");
  const body = createHtml("tbody");
  const count = createHtml("span");
  const search = createHtml("input", {
    type: "search", dir: "auto", placeholder: "Find in the table", "aria-label": "Find in the table",
    oninput: renderRows,
  });
  const frame = createHtml("div", { class: "frame", tabindex: 0, onscroll: appendRows },
    createHtml("table", {}, createHtml("thead", {}, head), body));
  const footer = createHtml("footer", {}, count, search);
  root.append(frame, footer);

  function createCell(column, row) {
    const value = row[column.index];
    let content = value == null ? "" : FORMATTERS[column.kind](value, column.max, row[column.totalIndex]);
    if (column.link && value != null) {
      const [base, sources] = column.link;
      const parameters = Object.entries(sources).map(([k, name]) => [k, row[data.names.indexOf(name)]]);
      content = createHtml("a", { href: addParameters(base, Object.fromEntries(parameters)) }, content);
    }
    return createHtml("td", { class: column.kind }, content);
  }

  function appendRows() {
    const rendered = body.children.length;
    if (rendered && frame.scrollTop + 2 * frame.clientHeight < frame.scrollHeight) return;
    const batch = rows.slice(rendered, rendered + Math.max(BATCH_SIZE, data.height / 24));
    body.append(...batch.map((row) => createHtml("tr", {}, columns.map((column) => createCell(column, row)))));
  }

  function renderRows() {
    const query = search.value.trim().toLowerCase();
    rows = allRows.filter(
      (row) => !query || columns.some(({ index }) => String(row[index] ?? "").toLowerCase().includes(query)),
    );
    if (order) rows.sort(order.compare);
    const truncationNote = allRows.length < data.total ? ` among the first ${formatInteger(allRows.length)} of ${formatInteger(data.total)}` : "";
    count.textContent = `${formatInteger(rows.length)} ${rows.length === 1 ? "row" : "rows"}${truncationNote}`;
    if (truncationNote && !query) count.textContent = `The first ${formatInteger(allRows.length)} of ${formatInteger(data.total)} rows. The CSV has all.`;
    head.replaceChildren(...columns.map((column) =>
      createHtml("th", { class: column.kind, "aria-sort": order?.index === column.index && order.direction },
        createHtml("button", { type: "button", onclick: () => sortBy(column) }, column.title)),
    ));
    body.replaceChildren();
    appendRows();
    if (hasScrolled) frame.scrollTop = 0;
  }

  function sortBy(column) {
    order = getNextOrder(order, column, allRows);
    renderRows();
  }

  frame.addEventListener("scroll", () => { hasScrolled = true; });

  return (newData, newRows) => {
    const sameRows = newRows === allRows && String(newData.columns.map(({ title }) => title)) === String(columns.map(({ title }) => title));
    [data, allRows] = [newData, newRows];
    columns = data.columns.map((column) => {
      const index = data.names.indexOf(column.name);
      return { ...column, index, totalIndex: data.names.indexOf(column.total),
        max: ["bar", "score"].includes(column.kind) && Math.max(...allRows.map((row) => row[index])) };
    });
    frame.style.maxHeight = `${data.height}px`;
    footer.hidden = data.total <= 10;
    if (sameRows) {
      // Only the links have changed, so the order and scroll position are kept.
      const rendered = rows.slice(0, body.children.length);
      return body.replaceChildren(...rendered.map((row) => createHtml("tr", {}, columns.map((c) => createCell(c, row)))));
    }
    [order, search.value] = [null, ""];
    renderRows();
  };
}

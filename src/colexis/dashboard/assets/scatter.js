// A scatter plot of two shares. Pointing at a point shows its intervals, and a click follows its link.
//
// A row is x, its low and high bounds, y, its low and high bounds, group, label, a, and b.
// `groups` maps each group to a marker. `a` and `b` are added to the URL `href`.

import { addParameters, createHtml, createSvg, createTooltip, createWords, getPalette, navigate, observeWidth } from "./dom.js";
import { createMarkerIcon, drawMarkers } from "./map_layers.js";

const MARGIN = { left: 58, right: 20, top: 14, bottom: 44 };
const [HIT_RADIUS_PX, TICKS] = [9, [0, 0.2, 0.4, 0.6, 0.8, 1]];
const formatShare = (share) => `${Math.round(100 * share)}%`;

export function create(root) {
  let data, rows, colours;

  const plot = createSvg("svg", { role: "img", width: "100%" });
  const intervals = createSvg("path", { class: "lasso" });
  const frame = createHtml("div", { class: "figure" }, plot, createSvg("svg", { class: "overlay" }, intervals));
  const legend = createHtml("div", { class: "legend" });
  const showTooltip = createTooltip(frame);
  root.append(frame, legend);
  observeWidth(root, () => data && draw());

  const project = (x, y) => [MARGIN.left + x * (frame.clientWidth - MARGIN.left - MARGIN.right),
    MARGIN.top + (1 - y) * (data.height - MARGIN.top - MARGIN.bottom)];
  root.project = project; // For browser tests.

  function draw() {
    const drawText = ([x, y], content, attributes) =>
      createSvg("text", { x, y, fill: colours.muted, "font-size": 12, "text-anchor": "middle", ...attributes }, content);
    const grid = TICKS.map((tick) => `M${project(tick, 0)}L${project(tick, 1 - tick)}M${project(0, tick)}L${project(1 - tick, tick)}`);
    const titleStyle = { fill: colours.text, "font-size": 13 };
    plot.replaceChildren(
      createSvg("path", { d: `${grid.join("")}M${project(0, 1)}L${project(1, 0)}`, stroke: colours.line }),
      ...TICKS.flatMap((tick) => [drawText(project(tick, 0), formatShare(tick), { dy: 16 }),
        drawText(project(0, tick), formatShare(tick), { dx: -20, dy: 4 })]),
      drawText(project(0.5, 0), data.xTitle, { dy: 35, ...titleStyle }),
      drawText([-project(0, 0.5)[1], 15], data.yTitle, { transform: "rotate(-90)", ...titleStyle }),
      ...Object.entries(data.groups).map(([group, marker]) =>
        drawMarkers(marker, rows.filter((row) => row[6] === group).map((row) => project(row[0], row[3])), 3.2, colours)),
    );
  }

  function findNearestRow({ offsetX, offsetY }) {
    let [nearestRow, minDistance] = [null, HIT_RADIUS_PX];
    for (const row of rows) {
      const [x, y] = project(row[0], row[3]);
      const distance = Math.hypot(x - offsetX, y - offsetY);
      if (distance < minDistance) [nearestRow, minDistance] = [row, distance];
    }
    return nearestRow;
  }

  function describeRow(row, event) {
    plot.style.cursor = row ? "pointer" : "default";
    intervals.setAttribute("d", row ? `M${project(row[1], row[3])}L${project(row[2], row[3])}M${project(row[0], row[4])}L${project(row[0], row[5])}` : "");
    const describeAxis = (title, [value, low, high]) => `${title} ${value} (${low} to ${high})`;
    showTooltip(row && [createHtml("b", {}, createWords(row[7])), describeAxis(data.xTitle, row.slice(0, 3).map(formatShare)),
      describeAxis(data.yTitle, row.slice(3, 6).map(formatShare))], event.offsetX, event.offsetY);
  }

  plot.addEventListener("pointermove", (event) => describeRow(findNearestRow(event), event));
  plot.addEventListener("pointerleave", (event) => describeRow(null, event));
  plot.addEventListener("click", (event) => {
    const row = findNearestRow(event);
    if (row) navigate(addParameters(data.href, { a: row[8], b: row[9] }));
  });

  return (newData, newRows, dark) => {
    [data, rows, colours] = [newData, newRows, getPalette(dark)];
    plot.setAttribute("height", data.height);
    plot.ariaLabel = `${data.yTitle} against ${data.xTitle}`;
    legend.replaceChildren(createHtml("span", {}, data.note),
      ...Object.entries(data.groups).map(([group, marker]) => createHtml("span", { class: "scale" }, createMarkerIcon(marker, colours), group)));
    draw();
    root.dataset.rendered = data.name;
  };
}

// Adjusts a network's layout to the rendered size of its labels.

import { measureText } from "./dom.js";

const MAX_ATTEMPTS = 3000;
const GOLDEN_ANGLE = 2.39996;

// Returns positions by node ID, centred on (0, 0) and scaled to `width` and `height`. A node whose
// label overlaps an earlier one moves to the nearest free position on a spiral.
export function fitLayout(nodes, width, height) {
  const [xs, ys] = ["x", "y"].map((axis) => nodes.map((node) => node[axis]));
  const normalize = (value, values) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return high - low > 1e-6 ? (value - low) / (high - low) - 0.5 : 0;
  };
  const fillRatio = Math.min(1, 0.4 + nodes.length / 20);
  const boxes = [];
  const isFree = (a) =>
    Math.abs(a.x) + a.halfWidth < width / 2 && Math.abs(a.y) + a.halfHeight < height / 2 - 8 &&
    boxes.every((b) => Math.abs(a.x - b.x) >= a.halfWidth + b.halfWidth || Math.abs(a.y - b.y) >= a.halfHeight + b.halfHeight);
  for (const { x, y, label, radius, fontSize } of nodes) {
    // A box is the node with its label below it.
    const preferredBox = {
      x: normalize(x, xs) * (width - 110) * fillRatio,
      y: normalize(y, ys) * (height - 90) * fillRatio,
      halfWidth: Math.max(measureText(label, fontSize) / 2, radius) + 5,
      halfHeight: radius + fontSize / 2 + 4,
    };
    let box = preferredBox;
    for (let i = 1; i < MAX_ATTEMPTS && !isFree(box); i++) {
      const [distance, angle] = [5 * Math.sqrt(i), i * GOLDEN_ANGLE];
      box = { ...preferredBox, x: preferredBox.x + distance * Math.cos(angle), y: preferredBox.y + distance * Math.sin(angle) };
    }
    boxes.push(isFree(box) ? box : preferredBox);
  }
  return Object.fromEntries(nodes.map(({ id }, i) => [id, { x: boxes[i].x, y: boxes[i].y - 7 }]));
}

// Returns each band as a path through its members, along the network's edges where it can.
// A convex hull would also enclose non-members.
export function computeBandPaths(bands, edges, positions) {
  const linked = new Set(edges.flatMap(({ from, to }) => [`${from} ${to}`, `${to} ${from}`]));
  const getCost = ([a, b]) => Math.hypot(positions[a].x - positions[b].x, positions[a].y - positions[b].y) + 1e4 * !linked.has(`${a} ${b}`);
  const overlaps = (a, others) => others.some((b) => Math.abs(a.x - b.x) < 50 && Math.abs(a.y - b.y) < 15);
  const nodeLabelPositions = Object.values(positions).map(({ x, y }) => ({ x, y: y + 20 }));
  const labelPositions = [];
  return bands.map((band, i) => {
    const [joined, links] = [band.members.slice(0, 1), []];
    while (joined.length < band.members.length) {
      const candidates = joined.flatMap((a) => band.members.filter((b) => !joined.includes(b)).map((b) => [a, b]));
      links.push(candidates.reduce((best, link) => (getCost(link) < getCost(best) ? link : best)));
      joined.push(links.at(-1)[1]);
    }
    // Above the highest member that has room, since the concepts' labels are below theirs.
    const anchors = joined.map((id) => ({ x: positions[id].x, y: positions[id].y - 19 })).sort((a, b) => a.y - b.y);
    const labelPosition = anchors.find((anchor) => !overlaps(anchor, labelPositions) && !overlaps(anchor, nodeLabelPositions)) ?? anchors[0];
    while (overlaps(labelPosition, labelPositions)) labelPosition.y -= 15;
    labelPositions.push(labelPosition);
    const path = links.map(([p, q]) => `M${positions[p].x} ${positions[p].y}L${positions[q].x} ${positions[q].y}`).join("");
    return { ...band, ...labelPosition, path, width: 30 - 5 * (i % 3) };
  });
}

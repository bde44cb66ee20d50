// A network, drawn by the vis-network that pyvis ships, and again as SVG for download.
//
// A node has id, label, x and y, and may have size (0 to 1), group (0 is none), isCentre, tooltip and href.
// An edge has from, to and weight (0 to 1), and may have muted, selected, label, tooltip and href.
// A band has a label, and the members that it joins. With `isDirected`, edges are arrows.
// The download button is shown only if `file` names the file.

import { FONT, createButton, navigate, createHtml, observeWidth, getPalette, saveFigure, createSvg, createTooltip } from "./dom.js";
import { fitLayout, computeBandPaths } from "./layout.js";

const visLoaded = new Promise((onload, onerror) =>
  document.head.append(
    createHtml("script", { src: new URL("vis/vis-network.min.js", import.meta.url), onload, onerror }),
  ),
);

// Once the colours are used up, groups differ in shape.
const SHAPES = ["dot", "diamond", "square", "triangle", "star", "triangleDown", "hexagon"];

// In square pixels.
const MIN_NODE_AREA = 6000;

function applyStyles(data, colours) {
  const fill = (group) => (group ? colours.colours[(group - 1) % colours.colours.length] : colours.muted);
  const nodes = data.nodes.map((node) => ({
    ...node,
    label: node.label.length > 26 ? `${node.label.slice(0, 25)}…` : node.label,
    radius: node.isCentre ? 15 : 4 + 9 * (node.size ?? 0.3),
    fontSize: node.isCentre ? 18 : 13,
    fill: node.isCentre ? colours.text : fill(node.group),
    shape: SHAPES[Math.floor(((node.group || 1) - 1) / colours.colours.length)] ?? SHAPES[0],
  }));
  const edges = data.edges.map((edge, id) => ({
    ...edge,
    id,
    width: edge.muted ? 0.8 + 2 * edge.weight : 1 + 6 * edge.weight,
    stroke: edge.selected ? colours.accent : edge.muted ? colours.line : colours.muted,
    opacity: edge.selected || edge.muted ? 1 : 0.55,
  }));
  return { nodes, edges, bands: (data.bands ?? []).map((band, i) => ({ ...band, fill: fill(i + 1) })) };
}

function drawSvg({ nodes, edges, bands }, positions, colours) {
  const drawLabel = (content, x, y, size, fill) => [colours.background, null].map((halo) =>
    createSvg("text", { x, y, "font-size": size, "text-anchor": "middle", fill, stroke: halo,
      "stroke-width": halo && 3, "stroke-linejoin": halo && "round" }, content));
  const getMidpoint = (edge, axis) => (positions[edge.from][axis] + positions[edge.to][axis]) / 2;
  const shapes = computeBandPaths(bands, edges, positions);
  return [
    shapes.map(({ path, width, fill }) => createSvg("path", { d: path, stroke: fill, "stroke-width": width,
      "stroke-linecap": "round", opacity: 0.3, fill: "none" })),
    edges.map((edge) => createSvg("line", { x1: positions[edge.from].x, y1: positions[edge.from].y, x2: positions[edge.to].x,
      y2: positions[edge.to].y, stroke: edge.stroke, "stroke-width": edge.width, opacity: edge.opacity })),
    nodes.map(({ id, radius, fill }) => createSvg("circle", { cx: positions[id].x, cy: positions[id].y, r: radius, fill })),
    nodes.flatMap(({ id, label, radius, fontSize }) =>
      drawLabel(label, positions[id].x, positions[id].y + radius + fontSize, fontSize, colours.text)),
    edges.filter((edge) => edge.label).flatMap((edge) =>
      drawLabel(edge.label, getMidpoint(edge, "x"), getMidpoint(edge, "y"), 11, colours.text)),
    shapes.flatMap(({ label, x, y, fill }) => drawLabel(label, x, y, 14, fill)),
  ];
}

export function create(root) {
  let data, colours, network, styledData;

  const canvas = createHtml("div", { class: "canvas" });
  const caption = createHtml("p", { class: "caption" });
  const zoom = (factor) => () => network.moveTo({ scale: network.getScale() * factor });
  const downloadButton = createButton("SVG", "Download the figure", downloadFigure);
  const tools = createHtml("div", { class: "tools" }, createButton("+", "Zoom in", zoom(1.3)),
    createButton("−", "Zoom out", zoom(1 / 1.3)), downloadButton);
  const frame = createHtml("div", { class: "figure" }, canvas, tools);
  const showTooltip = createTooltip(frame);
  root.append(frame, caption);
  // The wheel scrolls the page. With Ctrl, as in a pinch, it zooms.
  frame.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), true);
  root.addEventListener("unmount", () => network?.destroy());
  observeWidth(root, () => network && draw());

  function downloadFigure() {
    const lightColours = getPalette(false);
    const positions = network.getPositions();
    const [xs, ys] = ["x", "y"].map((axis) => Object.values(positions).map((point) => point[axis]));
    const [left, top] = [Math.min(...xs) - 90, Math.min(...ys) - 40];
    const shifted = createSvg("g", { transform: `translate(${-left} ${-top})` }, drawSvg(applyStyles(data, lightColours), positions, lightColours));
    saveFigure(data.file, Math.max(...xs) + 90 - left, Math.max(...ys) + 45 - top, shifted);
  }

  function findElementAt({ x, y }) {
    const node = network.getNodeAt({ x, y });
    return node === undefined ? styledData.edges[network.getEdgeAt({ x, y })] : styledData.nodes.find((n) => n.id === node);
  }

  function createNetwork() {
    network = new vis.Network(canvas, {}, {
      physics: false,
      autoResize: false,
      layout: { improvedLayout: false },
      interaction: { selectable: false, hover: true, hoverConnectedEdges: false },
      nodes: { shape: "dot", borderWidth: 1.5, chosen: false },
      edges: { smooth: false, hoverWidth: 2 },
    });
    root.network = network; // For browser tests.
    network.on("click", ({ pointer }) => {
      const href = findElementAt(pointer.DOM)?.href;
      showTooltip();
      if (href) navigate(href);
    });
    canvas.addEventListener("pointerleave", () => showTooltip());
    canvas.addEventListener("pointermove", ({ offsetX: x, offsetY: y, buttons }) => {
      const element = buttons ? null : findElementAt({ x, y });
      canvas.style.cursor = element?.href ? "pointer" : "";
      showTooltip(element?.tooltip, x, y);
    });
    const forEachBand = (paint) => (context) => {
      for (const shape of computeBandPaths(styledData.bands, styledData.edges, network.getPositions())) {
        context.save();
        paint(context, shape);
        context.restore();
      }
    };
    network.on("beforeDrawing", forEachBand((context, { path, width, fill }) => {
      Object.assign(context, { strokeStyle: fill, lineWidth: width, lineCap: "round", globalAlpha: 0.3 });
      context.stroke(new Path2D(path));
    }));
    network.on("afterDrawing", forEachBand((context, { label, x, y, fill }) => {
      Object.assign(context, { fillStyle: fill, strokeStyle: colours.background, lineWidth: 3, lineJoin: "round",
        font: `600 14px ${FONT}`, textAlign: "center", textBaseline: "alphabetic" });
      context.strokeText(label, x, y);
      context.fillText(label, x, y);
    }));
  }

  function draw(keepPositions) {
    const [width, height] = [frame.clientWidth, data.height];
    const previousPositions = keepPositions && network.getPositions();
    const view = previousPositions && { position: network.getViewPosition(), scale: network.getScale() };
    styledData = applyStyles(data, colours);
    // A crowded network is laid out on a larger area, and shown reduced.
    const scale = Math.min(1, Math.sqrt((width * height) / (MIN_NODE_AREA * data.nodes.length)));
    const positions = previousPositions || fitLayout(styledData.nodes, width / scale, height / scale);
    const font = (size) => ({ size, face: FONT, color: colours.text, strokeWidth: 3, strokeColor: colours.background });
    network.setSize(`${width}px`, `${height}px`);
    network.setData({
      nodes: styledData.nodes.map(({ id, label, radius, fontSize, fill, shape }) => ({
        id, label, shape, ...positions[id], size: radius, font: { ...font(fontSize), vadjust: -4 },
        color: { background: fill, border: colours.background },
      })),
      edges: styledData.edges.map(({ id, from, to, label, width, stroke, opacity }) => ({
        id, from, to, label, width, font: font(11), color: { color: stroke, hover: colours.accent, opacity },
        arrows: { to: { enabled: Boolean(data.isDirected), scaleFactor: 0.55 } },
        // Curved, so that the two directions of a pair do not overlap.
        smooth: { enabled: Boolean(data.isDirected), type: "curvedCW", roundness: 0.08 },
      })),
    });
    network.moveTo(view || { position: { x: 0, y: 0 }, scale });
  }

  return async (newData, _, dark) => {
    await visLoaded;
    const serializeLayout = (nodes) => JSON.stringify(nodes.map(({ id, x, y }) => [id, x, y]));
    const sameLayout = network && serializeLayout(newData.nodes) === serializeLayout(data.nodes);
    [data, colours] = [newData, getPalette(dark)];
    caption.textContent = data.caption ?? "";
    downloadButton.hidden = !data.file;
    canvas.style.height = `${data.height}px`;
    if (!network) createNetwork();
    draw(sameLayout);
    root.dataset.rendered = data.name;
  };
}

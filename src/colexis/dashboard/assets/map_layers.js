// The map's SVG layers and legend.

import { createHtml, createSvg } from "./dom.js";
import { addBounds } from "./projection.js";

export const landOutlines = fetch(new URL("land.json", import.meta.url))
  .then((response) => response.json())
  .then(({ steps, rings }) => rings.map((deltas) => {
    const ring = [];
    for (let i = 0, x = 0, y = 0; i < deltas.length; i += 2) {
      [x, y] = [x + deltas[i], y + deltas[i + 1]];
      ring.push([y / steps, x / steps]);
    }
    return addBounds(ring);
  }));

// Markers differ in shape as well as colour. Later ones are drawn on top.
const circlePath = (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
// Every second vertex is at `innerRatio` of the radius, which makes a star.
const polygonPath = (vertexCount, degrees, innerRatio = 1) => (r) => {
  const vertices = Array.from({ length: vertexCount }, (_, i) => {
    const [angle, length] = [2 * Math.PI * (i / vertexCount + degrees / 360), i % 2 ? r * innerRatio : r];
    return [length * Math.sin(angle), -length * Math.cos(angle)];
  });
  const steps = vertices.map((vertex, i) => vertex.map((value, axis) => +(value - (vertices[i - 1]?.[axis] ?? 0)).toFixed(1)));
  return `m${steps.flat().join(" ")}z`;
};
const MARKERS = {
  cross: { size: 0.5, path: (r) => `m${-r} ${-r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`, isHollow: true },
  ring: { size: 0.68, path: circlePath, colour: 0, isHollow: true },
  square: { size: 1.2, path: polygonPath(4, 45) },
  triangle: { size: 1.15, path: (r) => `m0 ${-r}l${r} ${1.75 * r}h${-2 * r}z`, colour: 2 },
  diamond: { size: 1.4, minRadius: 4, path: polygonPath(4, 0), colour: 1 },
  disc: { size: 1.15, minRadius: 3.6, path: circlePath, colour: 5 },
  down: { size: 1.5, minRadius: 4.5, path: polygonPath(3, 180) },
  plus: { size: 1.6, minRadius: 5, path: polygonPath(8, 0, 0.45) },
  star: { size: 1.7, minRadius: 5.5, path: polygonPath(10, 0, 0.5) },
  saltire: { size: 1.6, minRadius: 5, path: polygonPath(8, 45, 0.45) },
  hexagon: { size: 1.25, minRadius: 4, path: polygonPath(6, 0) },
  left: { size: 1.5, minRadius: 4.5, path: polygonPath(3, 270) },
};

// `marker` is a shape's name, optionally followed by a space and a CSS colour.
export function drawMarkers(marker, pixels, radius, colours) {
  const [name, customColour] = marker.split(" ");
  const { size, minRadius = 0, path, colour, isHollow } = MARKERS[name];
  const shape = path(Math.round(Math.max(radius * size, minRadius) * 4) / 4);
  const paint = customColour ?? colours.colours[colour] ?? colours.muted;
  return createSvg("path", {
    d: pixels.map(([x, y]) => `M${x.toFixed(1)} ${y.toFixed(1)}${shape}`).join(""),
    fill: isHollow ? "none" : paint,
    stroke: isHollow ? paint : colours.background,
    "stroke-width": isHollow ? 0.9 : 0.7,
    opacity: isHollow ? 0.75 : 1,
  });
}

export const createMarkerIcon = (marker, colours) =>
  createSvg("svg", { width: 16, height: 16 }, drawMarkers(marker, [[8, 8]], 5, colours));

const [SURFACE_RGB, MAX_SURFACE_ALPHA] = [[137, 84, 219], 0.85];

// Returns the surface as an image URL. `levels` is Base64: a byte for each cell, row by row from the north-west.
export function createSurfaceImage({ levels, columns, rows }) {
  const [canvas, pixels] = [createHtml("canvas", { width: columns, height: rows }), new ImageData(columns, rows)];
  for (const [index, character] of [...atob(levels)].entries()) {
    pixels.data.set([...SURFACE_RGB, MAX_SURFACE_ALPHA * character.charCodeAt(0)], 4 * index);
  }
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas.toDataURL();
}

export function createSurfaceScale({ maximum }) {
  const gradient = `linear-gradient(to right, transparent, rgb(${SURFACE_RGB.join(" ")} / ${MAX_SURFACE_ALPHA}))`;
  return createHtml("span", { class: "scale" }, "probability from location 0%",
    createHtml("i", { style: `background: ${gradient}` }), `${(100 * maximum).toPrecision(2)}%`);
}

function drawSurface(projection, { href, north, west, step, columns, rows }) {
  const [x, y] = projection.project([north, west]);
  const size = { width: columns * step * projection.scaleX, height: rows * step * projection.scaleY };
  return [-360, 0, 360].map((offset) =>
    createSvg("image", { class: "surface", href, x: x + offset * projection.scaleX, y, ...size, preserveAspectRatio: "none" }));
}

// Each of `groups` has a marker name and the visible pixels `inside` and `outside` the area.
export function createLayers(projection, outlines, rings, groups, colours, surface) {
  const { width, height, scaleX } = projection;
  const radius = Math.min(5, 2 + scaleX / 5);
  const getRank = ({ marker }) => Object.keys(MARKERS).indexOf(marker.split(" ")[0]);
  return [
    createSvg("rect", { width, height, fill: colours.sea }),
    createSvg("path", { d: projection.buildPath(outlines), fill: colours.land, stroke: colours.coast,
      "stroke-width": 0.5, "fill-rule": "evenodd" }),
    surface ? drawSurface(projection, surface) : [],
    createSvg("path", { class: "area", d: projection.buildPath(rings), fill: colours.accent, "fill-opacity": 0.07,
      stroke: colours.accent, "stroke-width": 1.3, "stroke-dasharray": "5 3" }),
    groups
      .toSorted((a, b) => getRank(a) - getRank(b))
      .flatMap(({ marker, inside, outside }) => [
        createSvg("g", { opacity: 0.4 }, drawMarkers(marker, outside, radius, colours)),
        drawMarkers(marker, inside, radius, colours),
      ]),
  ];
}

export const LEGEND_LINE_HEIGHT = 18;

// Returns a line for each of `groups`, from `top` down.
export const createLegend = (groups, top, colours) =>
  groups.flatMap(({ label, marker }, i) => {
    const y = top + i * LEGEND_LINE_HEIGHT;
    return [drawMarkers(marker, [[16, y]], 5, colours), createSvg("text", { x: 27, y: y + 4, "font-size": 13, fill: colours.text }, label)];
  });

// A map of languages with pan, zoom and lasso selection.
//
// A row is latitude, longitude, group, language, name, and then a value for each of `labels`.
// `inside` lists the languages of the area. `href` and `areaUrl` are the base URLs of a language and an area.
// `counts` are the legend's, by group, and do not depend on the view. `surface` is an optional raster.
// The download button is shown only if `file` names the file.

import { createButton, navigate, createHtml, observeWidth, getPalette, saveFigure, createSvg, createTooltip, addParameters, createWords } from "./dom.js";
import { LEGEND_LINE_HEIGHT, landOutlines, createLayers, createLegend, createMarkerIcon, createSurfaceImage, createSurfaceScale } from "./map_layers.js";
import { Projection, WORLD, addBounds, fitView, wrapLongitude } from "./projection.js";

const MAX_VERTICES = 40;
const HIT_RADIUS_PX = 9;

export function create(root) {
  let data, rows, colours, outlines, surface, view, inside, gesture, animationFrame, saveTimer;
  let visiblePoints = [];
  let [lassoEnabled, areaJustDrawn, hasCustomView] = [false, false, false];
  const hiddenGroups = new Set();

  const mapSvg = createSvg("svg", { role: "img", width: "100%" });
  const lassoPolygon = createSvg("polygon", { class: "lasso" });
  const legendElement = createHtml("div", { class: "legend" });
  const lassoButton = createButton("Lasso", "Draw an area. Holding Shift does the same.", () => setLassoEnabled(!lassoEnabled));
  const areaTools = createHtml("div", { class: "tools left" }, lassoButton,
    createButton("Use this view", "Make an area of all that is in view", createAreaFromView));
  const getCentre = () => [frame.clientWidth / 2, data.height / 2];
  const downloadButton = createButton("SVG", "Download the figure", downloadFigure);
  const highlightRing = createSvg("circle", { class: "lasso", r: 0 });
  const tools = createHtml("div", { class: "tools" },
    createButton("+", "Zoom in", () => zoom(1.6, getCentre())), createButton("−", "Zoom out", () => zoom(1 / 1.6, getCentre())),
    createButton("World", "Show the whole world", () => setView(WORLD)), downloadButton);
  const frame = createHtml("div", { class: "figure" }, mapSvg, createSvg("svg", { class: "overlay" }, lassoPolygon, highlightRing), areaTools, tools);
  const showTooltip = createTooltip(frame);
  root.append(frame, legendElement);
  observeWidth(root, () => view && draw());

  const getProjection = () => new Projection(view, frame.clientWidth, data.height);
  root.getProjection = getProjection; // For browser tests.
  const getPointer = (event) => {
    const { left, top } = mapSvg.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  function groupPoints() {
    const projection = getProjection();
    const groups = new Map(Object.entries(data.groups).map(([name, marker]) =>
      [name, { name, marker, inside: [], outside: [] }]));
    visiblePoints = [];
    for (const row of rows) {
      const pixel = projection.project(row);
      if (!projection.contains(pixel)) continue;
      groups.get(row[2])[!inside || inside.has(row[3]) ? "inside" : "outside"].push(pixel);
      if (!hiddenGroups.has(row[2])) visiblePoints.push([pixel, row]);
    }
    return [...groups.values()]
      .filter((group) => data.counts[group.name] || group.inside.length || group.outside.length)
      .map((group) => ({ ...group, label: group.name in data.counts ? `${group.name} (${data.counts[group.name].toLocaleString("en")})` : group.name }));
  }

  const filterVisible = (groups) => groups.filter(({ name }) => !hiddenGroups.has(name));
  const drawLayers = (groups, layerColours) => createLayers(getProjection(), outlines, data.rings.map(addBounds), groups, layerColours, surface);

  function draw() {
    const groups = groupPoints();
    mapSvg.replaceChildren(...drawLayers(filterVisible(groups), colours).flat());
    legendElement.replaceChildren(...groups.map(({ name, marker, label }) =>
      createHtml("button", { type: "button", title: "Show or hide", "aria-pressed": String(!hiddenGroups.has(name)),
        onclick: () => {
          hiddenGroups.delete(name) || hiddenGroups.add(name);
          saveViewToUrl();
          draw();
        } },
        createMarkerIcon(marker, colours), label),
    ), createHtml("span", {}, data.note), surface ? createSurfaceScale(surface) : "");
  }

  function downloadFigure() {
    const [lightColours, width, groups] = [getPalette(false), frame.clientWidth, filterVisible(groupPoints())];
    const { height, title } = data;
    saveFigure(data.file, width, height + 50 + LEGEND_LINE_HEIGHT * groups.length, [
      createSvg("text", { x: 10, y: 22, "font-size": 16, "font-weight": 600, fill: lightColours.text }, title),
      createSvg("svg", { y: 34, width, height }, drawLayers(groups, lightColours),
        createSvg("rect", { width, height, fill: "none", stroke: lightColours.coast }),
        createSvg("text", { x: width - 6, y: height - 6, "font-size": 9, "text-anchor": "end", fill: lightColours.muted },
          "Outlines: Natural Earth")),
      createLegend(groups, height + 50, lightColours),
    ]);
  }

  // Stores the zoom and the hidden groups in the URL without a server rerun. The history entry also
  // records their subject, because a link to another subject copies the URL's `zoom`.
  function saveViewToUrl() {
    const url = new URL(location.href);
    const numbers = [view.latitude, view.longitude, view.span].map((value) => +value.toFixed(2));
    for (const [name, value] of [["zoom", hasCustomView && numbers.join()], ["hide", [...hiddenGroups].join()]]) {
      value ? url.searchParams.set(name, value) : url.searchParams.delete(name);
    }
    if (root.isConnected) history.replaceState({ mapSubject: data.subject }, "", url);
  }

  function setView({ latitude, longitude, span }) {
    view = { latitude: Math.min(Math.max(latitude, -70), 80), longitude: wrapLongitude(longitude), span };
    hasCustomView = true;
    cancelAnimationFrame(animationFrame);
    animationFrame = requestAnimationFrame(draw);
    clearTimeout(saveTimer);
    saveTimer = setTimeout(saveViewToUrl, 150);
  }

  function zoom(factor, pixel) {
    const [latitude, longitude] = getProjection().unproject(pixel);
    const span = Math.min(Math.max(view.span / factor, 1), 360);
    const interpolate = (fixed, start) => fixed + ((start - fixed) * span) / view.span;
    setView({ latitude: interpolate(latitude, view.latitude), longitude: interpolate(longitude, view.longitude), span });
  }

  function setLassoEnabled(enabled) {
    lassoEnabled = enabled;
    lassoButton.ariaPressed = enabled;
    mapSvg.style.cursor = enabled ? "crosshair" : "";
  }

  function createArea(pixels) {
    const projection = getProjection();
    const vertices = pixels.flatMap(([x, y], i) => {
      // The server joins vertices by the shorter arc, so edges near 180° long are subdivided.
      const [nextX, nextY] = pixels[(i + 1) % pixels.length];
      const isLong = Math.abs(nextX - x) / projection.scaleX > 170;
      const steps = isLong ? [0, 1 / 3, 2 / 3] : [0];
      return steps.map((step) => projection.unproject([x + step * (nextX - x), y + step * (nextY - y)]));
    });
    const coordinates = vertices.map(([latitude, longitude]) => `${+latitude.toFixed(2)},${+wrapLongitude(longitude).toFixed(2)}`);
    areaJustDrawn = hasCustomView = true;
    navigate(addParameters(data.areaUrl, { area: `polygon:${coordinates.join(";")}` }));
  }

  function createAreaFromView() {
    const [right, bottom] = [frame.clientWidth - 2, data.height - 2];
    createArea([[2, 2], [right, 2], [right, bottom], [2, bottom]]);
  }

  function findNearestRow([x, y]) {
    let [nearestRow, minDistance] = [null, HIT_RADIUS_PX];
    for (const [pixel, row] of visiblePoints) {
      const distance = Math.hypot(pixel[0] - x, pixel[1] - y);
      if (distance < minDistance) [nearestRow, minDistance] = [row, distance];
    }
    return nearestRow;
  }

  function describeRow([, , group, , name, ...values]) {
    const lines = data.labels.map((line, i) => values[i]?.length && [createHtml("span", {}, `${line} `), createWords(values[i])]);
    return [[createHtml("b", {}, createWords(name)), ` · ${group}`], ...lines.filter(Boolean)];
  }

  mapSvg.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), getPointer(event));
  }, { passive: false });
  mapSvg.addEventListener("pointerleave", () => showTooltip());
  mapSvg.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    mapSvg.setPointerCapture(event.pointerId);
    gesture = { path: [getPointer(event)], start: view, isLasso: data.areaUrl && (lassoEnabled || event.shiftKey) };
    showTooltip();
  });
  mapSvg.addEventListener("pointermove", (event) => {
    const [x, y] = getPointer(event);
    if (!gesture) {
      const row = findNearestRow([x, y]);
      if (!lassoEnabled) mapSvg.style.cursor = row ? "pointer" : "";
      return showTooltip(row && describeRow(row), x, y);
    }
    const { path, start } = gesture;
    if (Math.hypot(x - path.at(-1)[0], y - path.at(-1)[1]) < 3) return;
    path.push([Math.min(Math.max(x, 1), frame.clientWidth - 1), y]);
    if (gesture.isLasso) return lassoPolygon.setAttribute("points", path.join(" "));
    const { scaleX, scaleY } = new Projection(start, frame.clientWidth, data.height);
    setView({ ...start, latitude: start.latitude + (y - path[0][1]) / scaleY,
      longitude: start.longitude - (x - path[0][0]) / scaleX });
  });
  mapSvg.addEventListener("pointerup", () => {
    if (!gesture) return;
    const { path, isLasso } = gesture;
    gesture = null;
    lassoPolygon.removeAttribute("points");
    if (isLasso && path.length > 2) {
      setLassoEnabled(false);
      createArea(path.filter((_, i) => i % Math.ceil(path.length / MAX_VERTICES) === 0));
    } else if (!isLasso && path.length === 1) {
      const row = findNearestRow(path[0]);
      if (row) navigate(addParameters(data.href, { language: row[3] }));
    }
  });

  function readViewFromUrl() {
    hiddenGroups.clear();
    const parameters = new URLSearchParams(location.search);
    for (const name of parameters.get("hide")?.split(",") ?? []) hiddenGroups.add(name);
    const [latitude, longitude, span] = parameters.get("zoom")?.split(",").map(Number) ?? [];
    hasCustomView = Math.abs(latitude) <= 90 && Number.isFinite(longitude) && span >= 1 && span <= 360;
    return hasCustomView ? { latitude, longitude: wrapLongitude(longitude), span } : fitSelection();
  }

  const fitSelection = () =>
    fitView(rows.filter((row) => !inside || inside.has(row[3])), frame.clientWidth / data.height);

  // A pending save would otherwise write this view into the history entry that Back or a link opens.
  const listeners = {
    popstate: () => clearTimeout(saveTimer),
    "colexis-navigate": () => view && saveViewToUrl(),
    "colexis-highlight": ({ detail: language }) => {
      const pixel = visiblePoints.find(([, row]) => row[3] === language)?.[0];
      for (const [name, value] of Object.entries({ cx: pixel?.[0], cy: pixel?.[1], r: pixel && 10 })) highlightRing.setAttribute(name, value ?? 0);
    },
  };
  for (const [type, listener] of Object.entries(listeners)) addEventListener(type, (event) => root.isConnected && listener(event));

  return async (newData, newRows, dark) => {
    outlines = await landOutlines;
    const subjectChanged = data && newData.subject !== data.subject && !areaJustDrawn;
    if (newData.surface?.levels !== surface?.levels) {
      surface = newData.surface && { ...newData.surface, href: createSurfaceImage(newData.surface) };
    }
    [data, rows, colours, inside] = [newData, newRows, getPalette(dark), newData.inside && new Set(newData.inside)];
    if (!view || history.state?.mapSubject === data.subject) view = readViewFromUrl();
    else if (subjectChanged) [view, hasCustomView] = [fitSelection(), false];
    areaJustDrawn = false;
    downloadButton.hidden = !data.file;
    areaTools.hidden = !data.areaUrl;
    mapSvg.setAttribute("height", data.height);
    mapSvg.ariaLabel = data.title;
    saveViewToUrl();
    draw();
    root.dataset.rendered = `${data.name} ${data.subject}`;
  };
}

// DOM helpers. Strings only become text nodes and attributes, never markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

export const FONT = "'Source Sans', 'Noto Sans', Helvetica, Arial, sans-serif";

// The Okabe–Ito colour-blind-safe palette, plus four colours for networks with many communities.
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
  "#7b5bc7", "#b8b026", "#a8325e", "#8c6239"];

export function getPalette(dark) {
  return dark
    ? { background: "#14181c", sea: "#14181c", land: "#2a323a", coast: "#434e59", text: "#e6e4df",
        muted: "#8a949e", line: "#323b44", accent: "#6fcfd4", colours: COLOURS.with(0, "#3d97d6") }
    : { background: "#ffffff", sea: "#ffffff", land: "#eeebe3", coast: "#c9c3b6", text: "#22272b",
        muted: "#858c93", line: "#d9d6cf", accent: "#0b6e75", colours: COLOURS };
}

function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(2).filter((child) => child != null && child !== false));
  return element;
}

export const createHtml = (name, attributes = {}, ...children) =>
  populateElement(document.createElement(name), attributes, children);

export const createSvg = (name, attributes = {}, ...children) =>
  populateElement(document.createElementNS(SVG_NAMESPACE, name), attributes, children);

export const createButton = (label, title, onclick) =>
  createHtml("button", { type: "button", title, onclick }, label);

// Streamlit reruns with the current URL on `popstate`, so this needs no page load.
export function navigate(href) {
  dispatchEvent(new Event("colexis-navigate"));
  const url = new URL(href, location.href);
  if (url.pathname !== location.pathname) document.querySelector(".stMain").scrollTo(0, 0);
  if (url.href !== location.href) history.pushState({}, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

export function addParameters(href, parameters) {
  const url = new URL(href, location.href);
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  return url.pathname + url.search;
}

// Returns comma-separated words, each with its own text direction.
export const createWords = (list) =>
  [list].flat().flatMap((word, i) => [i ? ", " : null, createHtml("bdi", {}, word)]);

const measuringContext = document.createElement("canvas").getContext("2d");

export function measureText(text, size) {
  measuringContext.font = `${size}px ${FONT}`;
  return measuringContext.measureText(text).width;
}

export function saveFigure(name, width, height, children) {
  const figure = createSvg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT },
    createSvg("rect", { width, height, fill: "#ffffff" }),
    children,
  );
  // XML forbids most control characters.
  const text = new XMLSerializer().serializeToString(figure).replace(/\p{Cc}/gu, " ");
  const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  createHtml("a", { href, download: `${name}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Returns a function that shows lines beside a point of `frame`, or hides them if given none.
export function createTooltip(frame) {
  const box = createHtml("div", { class: "tooltip", role: "tooltip", hidden: "" });
  frame.append(box);
  return (lines, x, y) => {
    box.hidden = !lines;
    if (!lines) return;
    box.replaceChildren(...lines.map((line) => createHtml("div", {}, line)));
    const left = x + 14 + box.offsetWidth > frame.clientWidth ? x - 14 - box.offsetWidth : x + 14;
    box.style.left = `${Math.max(left, 0)}px`;
    box.style.top = `${Math.min(y + 10, frame.clientHeight - box.offsetHeight)}px`;
  };
}

export function observeWidth(element, redraw) {
  let width = element.clientWidth;
  new ResizeObserver(() => {
    if (element.clientWidth && element.clientWidth !== width) redraw();
    width = element.clientWidth;
  }).observe(element);
}

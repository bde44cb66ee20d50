// The navigation bar, and the click handler that follows internal links without a reload.

import { navigate, createHtml } from "./dom.js";

document.addEventListener("click", (event) => {
  const link = event.target.closest?.(".colexis a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  navigate(link.href);
});

export function create(root) {
  return ({ links, preview }) => {
    const logo = createHtml("img", { src: new URL("icon.svg", import.meta.url), alt: "" });
    const pages = links.map(({ title, href, current }) =>
      createHtml("a", { href, "aria-current": current && "page" }, title),
    );
    const badge = createHtml("a", { class: "badge", href: links.at(-1).href }, `Only you see ${preview}`);
    root.replaceChildren(
      createHtml("span", { class: "brand" }, logo, "colexis"),
      createHtml("nav", { "aria-label": "Pages" }, pages),
      preview ? badge : "",
    );
  };
}

// A family's tree as nested lists. Pointing at a language marks it on the map.
//
// A row is language, name, group, forms, ancestor IDs and ancestor names. `groups` maps each group to a marker.

import { addParameters, createHtml, createWords, getPalette } from "./dom.js";
import { createMarkerIcon } from "./map_layers.js";
import { buildClades } from "./clades.js";

const highlightLanguage = (language) => dispatchEvent(new CustomEvent("colexis-highlight", { detail: language }));

export function create(root) {
  return (data, rows, dark) => {
    const colours = getPalette(dark);
    const createTip = ([language, name, group, forms]) =>
      createHtml("li", { title: group, onpointerenter: () => highlightLanguage(language), onpointerleave: () => highlightLanguage() },
        createMarkerIcon(data.groups[group], colours),
        createHtml("a", { href: addParameters(data.href, { language }) }, createWords(name)),
        createHtml("span", { class: "muted" }, createWords(forms)));
    const createList = (clades) => createHtml("ul", {}, clades.map(({ name, row, children, tipCount }) =>
      row ? createTip(row) : createHtml("li", {}, createHtml("details", { open: "" },
        createHtml("summary", {}, createWords(name ?? "subgroup"), ` (${tipCount})`), createList(children)))));
    root.style.maxHeight = `${data.height}px`;
    root.replaceChildren(createList(buildClades(rows, (row) => row[4].map((id, i) => [id, row[5][i]]))));
    root.dataset.rendered = data.name;
  };
}

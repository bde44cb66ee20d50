// A search box. It sends the query to the server and lists the suggestions as links.

import { navigate, createHtml } from "./dom.js";

const DEBOUNCE_MS = 140;

export function create(root, component) {
  let data, timer;
  let activeIndex = 0;
  let isTyping = false;
  let enterPending = false;

  const caption = createHtml("span");
  const clearLink = createHtml("a", { class: "clear", title: "Clear" }, "×");
  const list = createHtml("div", { role: "listbox", hidden: "", onmousedown: (e) => e.preventDefault() });
  const input = createHtml("input", {
    role: "combobox", dir: "auto", autocomplete: "off", spellcheck: "false", maxlength: 200,
    onfocus: () => input.select(),
    oninput: () => {
      [isTyping, enterPending, activeIndex] = [true, false, 0];
      clearTimeout(timer);
      timer = setTimeout(() => component.setStateValue("query", input.value.trim()), DEBOUNCE_MS);
      renderOptions();
    },
    onblur: () => {
      if (isTyping) input.value = data.value;
      isTyping = enterPending = false;
      renderOptions();
    },
    onkeydown: (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.isComposing) return;
      if (step) {
        event.preventDefault();
        activeIndex = (activeIndex + step + data.options.length) % data.options.length || 0;
      } else if (event.key === "Enter") enterPending = isTyping;
      else if (event.key === "Escape") input.blur();
      else return;
      renderOptions();
    },
  });
  root.append(createHtml("label", {}, caption, input), clearLink, list);
  list.addEventListener("click", () => input.blur());

  function renderOptions() {
    const isCurrent = data.query === input.value.trim();
    // An Enter pressed before the suggestions arrive takes effect when they do.
    if (enterPending && isCurrent && data.options.length) {
      navigate(data.options[activeIndex][3]);
      return input.blur();
    }
    list.hidden = !isTyping || !input.value.trim() || (!isCurrent && !data.options.length);
    input.ariaExpanded = !list.hidden;
    if (list.hidden) return;
    const options = data.options.map(([name, category, description, href], i) =>
      createHtml("a", { href, role: "option", "aria-selected": String(i === activeIndex) },
        createHtml("b", {}, createHtml("bdi", {}, name)), createHtml("span", {}, category), createHtml("small", {}, description)),
    );
    const emptyMessage = createHtml("p", {}, "No matches. Try fewer letters, or another spelling.");
    list.replaceChildren(...(options.length ? options : [emptyMessage]));
    list.children[activeIndex]?.scrollIntoView({ block: "nearest" });
  }

  return (newData) => {
    data = newData;
    caption.textContent = data.label;
    input.placeholder = data.placeholder;
    clearLink.hidden = !data.clearUrl;
    clearLink.href = data.clearUrl;
    if (!isTyping) input.value = data.value;
    renderOptions();
  };
}

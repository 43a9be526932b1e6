// After "${" in a field, offers the variables with their values.
import { all, around, byId, data, element, fieldAt, present } from "../dom.js";

const OPENED = /(?<!\$)\$\{(?:raw:)?([\p{L}\p{N}_・･·.-]*)$/u;

/** @param {HTMLElement} panel @param {() => Record<string, string>} variables */
export function offerCompletions(panel, variables) {
  const list = byId("completions");
  /** @type {HTMLInputElement|null} */
  let field = null;
  let [typed, chosen] = ["", 0];

  function close() {
    field?.removeAttribute("aria-activedescendant");
    field = null;
    list.hidden = true;
  }

  /** @param {number} index */
  function highlight(index) {
    chosen = (index + list.children.length) % list.children.length;
    all(list, "li").forEach((option, each) => (option.ariaSelected = String(each === chosen)));
    list.children[chosen].scrollIntoView({ block: "nearest" });
    field?.setAttribute("aria-activedescendant", list.children[chosen].id);
  }

  /** @param {HTMLElement} option */
  function accept(option) {
    const target = present(field);
    const end = target.selectionEnd ?? 0;
    target.setRangeText(`${data(option, "name")}}`, end - typed.length, target.value[end] === "}" ? end + 1 : end, "end");
    target.dispatchEvent(new Event("input", { bubbles: true }));
  }

  panel.addEventListener("input", (event) => {
    close();
    const target = fieldAt(event.target, "[data-variables]");
    const opened = target && OPENED.exec(target.value.slice(0, target.selectionEnd ?? 0));
    if (!opened) return;
    const matches = Object.entries(variables()).filter(([name]) => name.startsWith(opened[1]));
    if (!matches.length) return;
    [field, typed] = [target, opened[1]];
    list.replaceChildren(...matches.map(([name, value], index) => {
      const option = element("li", "", element("code", "", name), element("span", "muted", value));
      option.setAttribute("role", "option");
      Object.assign(option, { id: `completion-${index}` }).dataset.name = name;
      return option;
    }));
    list.hidden = false;
    const { left, top, bottom } = target.getBoundingClientRect();
    list.style.left = `${Math.min(left, innerWidth - list.offsetWidth - 8)}px`;
    list.style.top = `${bottom + list.offsetHeight < innerHeight ? bottom + 2 : top - list.offsetHeight - 2}px`;
    highlight(0);
  });

  panel.addEventListener("keydown", (event) => {
    if (!field || event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") highlight(chosen + (event.key === "ArrowDown" ? 1 : -1));
    else if (event.key === "Enter" || event.key === "Tab") accept(all(list, "li")[chosen]);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  panel.addEventListener("focusout", close);
  list.addEventListener("mousedown", (event) => {
    event.preventDefault();
    const option = around(event.target, "li");
    if (option) accept(option);
  });
}

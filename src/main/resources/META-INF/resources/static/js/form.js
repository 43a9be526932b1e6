// The moving parts of a generated form: its rows, and tabs in pasted tables.
// Each change ends in an "input" event, on which the page has the form rendered again.
import { around, fieldAt, fields, present } from "./dom.js";

/** @param {Element} target */
const changed = (target) => target.dispatchEvent(new Event("input", { bubbles: true }));

/**
 * The values of the fields in an element, in the order in which they stand.
 * @param {Element} form
 */
export function valuesOf(form) {
  const sent = fields(form, "[name]:is(input, select, textarea):not([type=checkbox]:not(:checked))");
  return Object.fromEntries(sent.map((field) => [field.name, field.value]));
}

document.addEventListener("click", ({ target }) => {
  const button = around(target, "[data-row]");
  if (!button) return;
  const row = present(button.closest(".entry"));
  const rows = present(row.parentElement);
  if (button.dataset.row === "remove") {
    fields(row.nextElementSibling ?? rows, "input:not([type=hidden]), select, textarea")[0]?.focus();
    row.remove();
  } else if (row.previousElementSibling) {
    row.after(row.previousElementSibling);
  }
  changed(rows);
});

// Escape lets the next Tab leave the field, as in the YAML editor.
let leaving = false;
document.addEventListener("keydown", (event) => {
  const { key } = event;
  const target = fieldAt(event.target, "textarea.table");
  if (key === "Tab" && !event.shiftKey && !leaving && target?.value) {
    event.preventDefault();
    target.setRangeText("\t", target.selectionStart ?? 0, target.selectionEnd ?? 0, "end");
    changed(target);
  }
  leaving = key === "Escape";
});

// The moving parts of a generated form: its rows, and tabs in pasted tables.
// Each change ends in an "input" event, on which the page has the form rendered again.

/** @param {Element} target */
const changed = (target) => target.dispatchEvent(new Event("input", { bubbles: true }));

/** The values of the fields in an element, in the order in which they stand. @param {Element} form */
export function valuesOf(form) {
  const fields = [...form.querySelectorAll("[name]:is(input, select, textarea):not([type=checkbox]:not(:checked))")];
  return Object.fromEntries(fields.map((field) => [field.name, field.value]));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-row]");
  if (!button) return;
  const row = button.closest(".entry");
  const rows = row.parentElement;
  if (button.dataset.row === "remove") {
    row.nextElementSibling?.querySelector("input:not([type=hidden]), select, textarea")?.focus();
    row.remove();
  } else if (row.previousElementSibling) {
    row.after(row.previousElementSibling);
  }
  changed(rows);
});

// Escape lets the next Tab leave the field, as in the YAML editor.
let leaving = false;
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Tab" && !event.shiftKey && !leaving && target.matches("textarea.table") && target.value) {
    event.preventDefault();
    target.setRangeText("\t", target.selectionStart, target.selectionEnd, "end");
    changed(target);
  }
  leaving = key === "Escape";
});

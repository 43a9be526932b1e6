// The moving parts of a generated form: its rows, and tabs in pasted tables.
// Each change ends in an "input" event, on which the page has the form rendered again.

/** @param {Element} target */
const changed = (target) => target.dispatchEvent(new Event("input", { bubbles: true }));

/** A form's values in the order in which they stand. @param {HTMLFormElement} form */
export const valuesOf = (form) => Object.fromEntries(new FormData(form));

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

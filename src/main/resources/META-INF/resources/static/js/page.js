// What every page does: local times, menus, dialogs, confirmations and failed requests.
import { all, around, byId, data, present } from "./dom.js";

const language = document.documentElement.lang;

/** @type {Record<string, Intl.DateTimeFormatOptions>} */
const TIME_FORMATS = {
  minute: { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" },
  second: { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" },
  clock: { timeStyle: "medium", hourCycle: "h23" },
  full: { dateStyle: "full", timeStyle: "long", hourCycle: "h23" },
};
const formats = new Map(
  Object.entries(TIME_FORMATS).map(([name, format]) => [name, new Intl.DateTimeFormat(language, format)]),
);

/** Writes each new <time> in the viewer's zone and language. */
export function showTimes() {
  for (const time of all(document, "time[data-show]")) {
    const moment = new Date(present(time.getAttribute("datetime")).replace(/\[.*/, ""));
    if (!Number.isNaN(moment.getTime())) {
      time.textContent = present(formats.get(data(time, "show"))).format(moment);
      time.title = present(formats.get("full")).format(moment);
    }
    delete time.dataset.show;
  }
}

let toastTimer = 0;

/**
 * Shows a short message for a few seconds.
 * @param {string} text
 */
export function toast(text) {
  const element = byId("toast");
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), 5000);
}

/**
 * Says that a request got no answer, or one that cannot be shown.
 * @param {number} status
 */
export function toastFailure(status) {
  toast(data(byId("toast"), status === 0 ? "offline" : status === 401 || status === 403 ? "refused" : "broken"));
}

/**
 * Whether a request ended at the sign-in page, as it does once the session is over.
 * @param {string} url
 */
export const isSignIn = (url) => url !== "" && new URL(url, location.href).pathname === "/sign-in";

showTimes();
new MutationObserver(showTimes).observe(document.body, { childList: true, subtree: true });

document.addEventListener("click", ({ target }) => {
  for (const menu of all(document, "details.menu[open]")) {
    if (around(target, "summary")?.parentElement !== menu) menu.removeAttribute("open");
  }
  const opener = around(target, "[data-opens]");
  if (opener) /** @type {HTMLDialogElement} */ (byId(data(opener, "opens"))).showModal();
  around(target, "[data-closes]")?.closest("dialog")?.close();
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? around(event.target, "form")?.dataset.confirm;
  if (question && !confirm(question)) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

document.addEventListener("keydown", (event) => {
  const [search] = all(document, "input[type=search]");
  if (event.key === "Escape") {
    document.querySelector("details.menu[open]")?.removeAttribute("open");
  } else if (event.key === "/" && search && !around(event.target, "input, textarea, select")) {
    event.preventDefault();
    search.focus();
  }
});

document.addEventListener("htmx:sendError", () => toastFailure(0));
document.addEventListener("htmx:responseError", (event) => toastFailure(/** @type {CustomEvent<{xhr: XMLHttpRequest}>} */ (event).detail.xhr.status));

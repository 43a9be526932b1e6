// Fetches the page again, for those that follow what the console does, and says when it cannot.

import { all, byId, morph, present } from "./dom.js";
import { showTimes } from "./page.js";

const PATIENCE_MILLIS = 15_000;
let heard = new Date();

/** @param {boolean} answering */
function showContact(answering) {
  const banner = byId("lost");
  if (answering) heard = new Date();
  const time = present(banner.querySelector("time"));
  time.dateTime = heard.toISOString();
  time.dataset.show = "second";
  showTimes();
  banner.hidden = answering;
  document.body.classList.toggle("stale", !answering);
}

/**
 * The page as it is now; nothing if the console did not answer, or if the signal said to stop.
 * @param {AbortSignal} [signal]
 */
export async function fetchPage(signal = new AbortController().signal) {
  /** @type {Document|undefined} */
  let page;
  const request = new AbortController();
  const giveUp = () => request.abort();
  signal.addEventListener("abort", giveUp);
  setTimeout(giveUp, PATIENCE_MILLIS);
  try {
    const answer = await fetch(location.href, { signal: request.signal, headers: { Accept: "text/html" } });
    if (answer.status < 500 && answer.status !== 429) page = new DOMParser().parseFromString(await answer.text(), "text/html");
  } catch {
    if (signal.aborted) return undefined;
  }
  showContact(Boolean(page));
  return page;
}

/**
 * Keeps each [data-live] part up to date, sooner while one of them is [data-busy].
 */
export function follow() {
  const later = () => setTimeout(refresh, document.querySelector("[data-busy]") ? 2000 : 4000);
  async function refresh() {
    const address = location.href;
    const page = document.hidden ? undefined : await fetchPage();
    // A search or a filter may have changed meanwhile.
    if (page && address === location.href && !document.querySelector(".htmx-request")) {
      const parts = all(document, "[data-live]");
      // Signed out, or no longer this kind of page.
      if (parts.some((part) => !page.getElementById(part.id))) return location.reload();
      parts.forEach((part) => morph(part, present(page.getElementById(part.id)), true));
      showTimes();
    }
    later();
  }
  later();
}

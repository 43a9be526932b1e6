// Keeps a run's page up to date, and moves between its states without losing the reader's place.
// The server renders every state; this only fetches the page again and takes over its live parts.

import { all, around, byId, morph, present } from "../dom.js";
import { fetchPage } from "../live.js";
import { showTimes } from "../page.js";
import { Log } from "./log.js";
import { Picture } from "./picture.js";

const PAUSE_MILLIS = 700;
const pictures = all(document, ".picture").map((frame) => new Picture(frame, go));
const log = new Log(byId("log"));
let request = new AbortController();
let poll = 0;
let typing = 0;

function draw() {
  const unfinished = "unfinished" in byId("summary").dataset;
  const side = byId("side").dataset;
  pictures.forEach((picture) => picture.draw());
  log.open(side.log, side.filter);
  if (unfinished) poll = setTimeout(tick, PAUSE_MILLIS);
}

function tick() {
  if (document.hidden) poll = setTimeout(tick, PAUSE_MILLIS);
  else load({ keepTyped: true, quietly: true });
}

/** @param {{keepTyped?: boolean, quietly?: boolean}} how */
async function load({ keepTyped = false, quietly = false }) {
  clearTimeout(poll);
  request.abort();
  const { signal } = (request = new AbortController());
  const page = await fetchPage(signal);
  if (signal.aborted) return;
  if (!page) {
    poll = setTimeout(load, 3 * PAUSE_MILLIS, { keepTyped, quietly: true });
  } else if (!page.getElementById("summary")) {
    // Signed out, or the run is gone: that page says so.
    location.reload();
  } else {
    document.title = page.title;
    for (const part of all(document, "[data-live]")) morph(part, present(page.getElementById(part.id)), keepTyped);
    showTimes();
    draw();
    if (!quietly) revealRow();
  }
}

/** Scrolls the iteration table, but not the page, to its open row or else to its top. */
function revealRow() {
  const table = document.querySelector(".run-table");
  const row = table?.querySelector("[aria-expanded]")?.closest("tr");
  if (!table) return;
  const offset = row ? row.getBoundingClientRect().top - table.getBoundingClientRect().top : -table.scrollTop;
  if (offset < 0 || offset > table.clientHeight - 120) table.scrollTop += row ? offset - 80 : offset;
}

/** @param {string|URL} address another state of this run's page */
function go(address) {
  history.pushState(null, "", address);
  load({});
}

/**
 * A form's action, with its fields in the place of their namesakes.
 * @param {HTMLFormElement} form
 */
function addressOf(form) {
  const address = new URL(form.action);
  for (const [name, value] of new FormData(form)) {
    if (value) address.searchParams.set(name, String(value));
    else address.searchParams.delete(name);
  }
  return address;
}

document.addEventListener("click", (event) => {
  const link = around(event.target, "[data-live] a");
  if (link instanceof HTMLAnchorElement && link.pathname === location.pathname && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    go(link.href);
  }
});

document.addEventListener("submit", (event) => {
  if (event.target instanceof HTMLFormElement && event.target.method === "get") {
    event.preventDefault();
    go(addressOf(event.target));
  }
});

document.addEventListener("input", (event) => {
  const target = /** @type {HTMLInputElement} */ (event.target);
  const { form } = target;
  if (!form?.matches(".log-filter") || !form.checkValidity()) return;
  clearTimeout(typing);
  typing = setTimeout(() => {
    history.replaceState(null, "", addressOf(form));
    load({ keepTyped: true, quietly: true });
  }, target.matches("select") ? 0 : 250);
});

addEventListener("popstate", () => load({}));
draw();
revealRow();

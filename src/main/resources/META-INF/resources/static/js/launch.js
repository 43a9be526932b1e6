// Shows the iteration tables again whenever a value on the launch page changes.
import { morph } from "./dom.js";
import { Graph } from "./graph/graph.js";
import { toastFailure } from "./page.js";

const form = document.getElementById("launch");
const picture = document.getElementById("picture");
new Graph(picture).show(JSON.parse(picture.dataset.drawing));

let request = new AbortController();
let timer = 0;

/** @param {string} query says which table is paged or has a row open */
async function refresh(query) {
  request.abort();
  request = new AbortController();
  const { signal } = request;
  const shareable = [...form.querySelectorAll(".field input:not([type=password]), [name=range], [name=from], [name=to]")].filter((input) => input.value);
  history.replaceState(null, "", `?${new URLSearchParams(shareable.map((input) => [input.name, input.value]))}`);
  try {
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(`${form.action}?preview=true&${query.slice(1)}`, { method: "POST", body, signal, redirect: "manual" });
    if (!response.ok) return toastFailure(response.status || 401);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    ["values", "loops"].forEach((id) => morph(document.getElementById(id), fresh.getElementById(id), true));
  } catch {
    if (!signal.aborted) toastFailure(0);
  }
}

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(() => refresh(""), 250);
});

form.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="?"]');
  if (link) {
    event.preventDefault();
    refresh(link.getAttribute("href"));
  }
});

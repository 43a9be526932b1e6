// Uploads the files that are chosen or dropped, one after another, each whole or not at all.

import { all, byId, data, present } from "./dom.js";
import { isSignIn, toast } from "./page.js";

const input = /** @type {HTMLInputElement} */ (byId("upload"));
const [route, folder, replace, done, broken, signedOut] = ["route", "folder", "replace", "done", "broken", "signedOut"].map((name) => data(input, name));
const headers = JSON.parse(present(document.body.getAttribute("hx-headers")));
const uploading = byId("uploading");
const refusals = byId("not-uploaded");
const MOST_NAMED = 10;
const ASKED_AT_ONCE = 500;
let queue = Promise.resolve();

/** @param {File} file */
const pathOf = (file) => (folder ? `${folder}/` : "") + file.name;

/** @param {string} body a refusal's problem details */
function reasonIn(body) {
  try {
    return JSON.parse(body).detail ?? broken;
  } catch {
    return broken;
  }
}

/**
 * The files less those whose stored namesakes the user wants to keep.
 * @param {File[]} files
 */
async function confirmed(files) {
  /** @type {string[]} */
  const existing = [];
  for (let start = 0; start < files.length; start += ASKED_AT_ONCE) {
    const body = new URLSearchParams(files.slice(start, start + ASKED_AT_ONCE).map((file) => ["path", pathOf(file)]));
    const answer = await fetch(`${route}/existing`, { method: "POST", headers, body }).catch(() => Promise.reject(new Error(broken)));
    if (isSignIn(answer.url)) throw new Error(signedOut);
    if (!answer.ok) throw new Error(reasonIn(await answer.text()));
    existing.push(...(await answer.json().catch(() => Promise.reject(new Error(broken)))));
  }
  const named = existing.length > MOST_NAMED ? [...existing.slice(0, MOST_NAMED), `… (${existing.length})`] : existing;
  return !existing.length || confirm([replace, "", ...named].join("\n")) ? files : files.filter((file) => !existing.includes(pathOf(file)));
}

/**
 * Unlike fetch, XMLHttpRequest says how much it has sent.
 *
 * @param {File} file
 * @param {(bytes: number) => void} sent
 * @returns {Promise<string|null>} why it was refused
 */
function put(file, sent) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("POST", `${route}/upload?${new URLSearchParams({ path: pathOf(file) })}`);
    Object.entries({ ...headers, "Content-Type": "application/octet-stream" }).forEach(([name, value]) => request.setRequestHeader(name, value));
    request.upload.onprogress = ({ loaded }) => sent(loaded);
    request.onloadend = () => resolve(request.status === 204 ? null : isSignIn(request.responseURL) ? signedOut : reasonIn(request.responseText));
    request.send(file);
  });
}

async function listAgain() {
  const answer = await fetch(`${route}?${new URLSearchParams({ folder })}`).catch(() => Promise.reject(new Error(broken)));
  const listing = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("listing");
  if (listing) byId("listing").replaceWith(listing);
}

/** @param {File[]} chosen */
async function upload(chosen) {
  const refused = [];
  try {
    const files = await confirmed(chosen);
    const bar = present(uploading.querySelector("progress"));
    bar.max = files.reduce((bytes, file) => bytes + file.size, 1);
    let before = 0;
    for (const [index, file] of files.entries()) {
      uploading.hidden = false;
      all(uploading, "b")[0].textContent = file.name;
      all(uploading, "span")[0].textContent = `${index + 1} / ${files.length}`;
      const reason = await put(file, (bytes) => (bar.value = before + bytes));
      if (reason) refused.push(`${file.name}: ${reason}`);
      bar.value = before += file.size;
    }
    await listAgain();
    if (files.length > refused.length) toast(`${done} ${files.length - refused.length}`);
  } catch (failure) {
    refused.push(failure instanceof Error ? failure.message : broken);
  }
  uploading.hidden = true;
  refusals.hidden = !refused.length;
  all(refusals, ".lines")[0].textContent = refused.join("\n");
}

/** @param {FileList} list */
function enqueue(list) {
  const files = [...list];
  if (files.length) queue = queue.then(() => upload(files));
}

input.addEventListener("change", () => {
  enqueue(present(input.files));
  input.value = "";
});

for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") enqueue(event.dataTransfer.files);
  });
}

addEventListener("beforeunload", (event) => uploading.hidden || event.preventDefault());

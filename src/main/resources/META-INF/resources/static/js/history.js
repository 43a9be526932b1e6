import { follow } from "./live.js";

// Times show in the viewer's zone, so the days that filter them begin and end there too.
const zone = /** @type {HTMLInputElement} */ (document.querySelector("#filters [name=zone]"));
zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;

follow();

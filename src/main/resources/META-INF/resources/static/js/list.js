// The list of jobs stays up to date, since it is the page that whoever is on call leaves open.

import { follow } from "./live.js";

follow();

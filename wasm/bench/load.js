// Prints the milliseconds from the first import of a contestant until it is ready, and until its first answer.

import { CONTESTANTS } from "./contestants.js";

const start = performance.now();
const run = await CONTESTANTS[process.argv[2]]();
const ready = performance.now() - start;
run("git status");
console.log(JSON.stringify([ready, performance.now() - start]));

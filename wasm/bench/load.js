// Prints the milliseconds from the first import of a contestant until its first answer.

import { CONTESTANTS } from "./contestants.js";

const start = performance.now();
const run = await CONTESTANTS[process.argv[2]]();
run("git status");
console.log(performance.now() - start);

// Measures the package beside web-tree-sitter: `node --expose-gc wasm/bench/run.js CORPUS.jsonl`.
// Times are only reported. It fails on what does not depend on the machine's load: size and memory.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { CONTESTANTS, moduleFiles } from "./contestants.js";

/** A ceiling against unnoticed growth. */
const MOST_GZIPPED_BYTES = 240_000;
const MOST_GROWTH_BYTES = 256 << 10;
const CALLS = 1_000_000;
const ROUNDS = 11;
const SLICE = 250;

/** @param {string[]} files */
function gzippedBytes(files) {
  return files.reduce((sum, file) => sum + gzipSync(readFileSync(file), { level: 9 }).length, 0);
}

/**
 * The least times of a contestant's load, each in a fresh process.
 * @param {string[]} names
 */
function loadTimes(names) {
  const script = fileURLToPath(new URL("load.js", import.meta.url));
  const least = names.map(() => [Infinity, Infinity]);
  for (let round = 0; round < ROUNDS; round++) {
    names.forEach((name, index) => {
      const times = JSON.parse(execFileSync(process.execPath, [script, name], { encoding: "utf8" }));
      least[index] = least[index].map((time, at) => Math.min(time, times[at]));
    });
  }
  return least;
}

/**
 * Mean microseconds a command. The contestants take turns on each slice of the corpus, and a slice counts at its fastest.
 * @param {import("./contestants.js").Run[]} runs
 * @param {string[]} commands
 */
function callTimes(runs, commands) {
  const slices = Array.from({ length: Math.ceil(commands.length / SLICE) }, (_, at) => commands.slice(at * SLICE, (at + 1) * SLICE));
  const least = runs.map(() => slices.map(() => Infinity));
  for (let round = 0; round < ROUNDS; round++) {
    slices.forEach((slice, at) => {
      runs.forEach((run, index) => {
        const start = performance.now();
        for (const command of slice) run(command);
        least[index][at] = Math.min(least[index][at], performance.now() - start);
      });
    });
  }
  return least.map((times) => (1000 * times.reduce((sum, time) => sum + time)) / commands.length);
}

/** `external` includes the memories of WebAssembly instances. */
function heldBytes() {
  assert.ok(globalThis.gc, "run this with --expose-gc");
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/**
 * @param {string} what
 * @param {number} theirs
 * @param {number} ours
 */
function report(what, theirs, ours) {
  console.log(`| ${what} | ${ours.toFixed(1)} | ${theirs.toFixed(1)} | ${(theirs / ours).toFixed(1)}x |`);
}

assert.ok(process.argv[2], "name a corpus: one JSON object with a `command` a line");
const corpus = readFileSync(process.argv[2], "utf8").trim().split("\n").map((line) => JSON.parse(line).command);

console.log("| | shvet | web-tree-sitter | ratio |\n| --- | ---: | ---: | ---: |");
const size = gzippedBytes(moduleFiles().shvet);
report("`.wasm` files, KB gzipped", gzippedBytes(moduleFiles().treeSitter) / 1000, size / 1000);

const [theirLoad, ourLoad] = loadTimes(["treeSitter", "check"]);
report("import until ready, ms", theirLoad[0], ourLoad[0]);
report("import until the first answer, ms", theirLoad[1], ourLoad[1]);

const contestants = [await CONTESTANTS.treeSitter(), await CONTESTANTS.check(), await CONTESTANTS.decide()];
const [parseTime, checkTime, decideTime] = callTimes(contestants, corpus);
report("`check` against parse alone, µs", parseTime, checkTime);
report("`decide` against parse alone, µs", parseTime, decideTime);

const before = heldBytes();
for (let call = 0; call < CALLS; call++) contestants[1](corpus[call % corpus.length]);
const growth = heldBytes() - before;
console.log(`\n${corpus.length} commands. Memory changed by ${Math.round(growth / 1024)} KiB over ${CALLS} checks.`);

assert.ok(growth < MOST_GROWTH_BYTES, "memory grows with the number of calls");
assert.ok(size <= MOST_GZIPPED_BYTES, `the module has outgrown ${MOST_GZIPPED_BYTES} bytes gzipped`);

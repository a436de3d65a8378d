// The module and the native binary must give the same answer, field for field. Commands are only classified.
// Only the binary can tell what git has committed, so where that counts the module may be stricter, and never laxer.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Gate, nodeFileSystem, parse } from "shvet/node";
import { parse as parseAlone } from "shvet/parse";
import { Gate as PolicyGate } from "shvet/policy";

import { ROOT, diskFixture, optionsFor, parseLines, readCases, readLines } from "./fixture.js";
import { binary, home as plainHome } from "./native.js";

const SHARED = join(ROOT, "../shared");
const skip = !existsSync(SHARED) && "../shared is absent";

const homes = new Map([["plain", plainHome]]);

function homeOf(world) {
  if (!homes.has(world)) {
    homes.set(world, join(plainHome, "..", world, "dev"));
    diskFixture(homes.get(world), world);
  }
  return homes.get(world);
}

/** Orders allow, an ask with grants, a one-shot ask, an ask that needs a person, and deny. */
function strictness({ decision, grants, needs_person }) {
  return { allow: 0, ask: needs_person ? 3 : grants.length > 0 ? 1 : 2, deny: 4 }[decision];
}

/** To the module every file has changed, so work would be lost, and `git diff` would print any file. */
function assumesChanges({ command, reasons }) {
  // Nor can it tell which files a reset or a stash puts back in the index.
  if (/\bgit (reset|restore|stash)\b/u.test(command) && reasons.some(({ code }) => code === "unproven-path")) return true;
  return reasons.some(({ code, message }) => code === "loses-work" || (code === "read-denied" && message.startsWith("`git ")));
}

function native(home, args, requests = []) {
  const input = requests.map((request) => `${JSON.stringify(request)}\n`).join("");
  const place = { cwd: join(home, "project"), env: { HOME: home } };
  return execFileSync(binary, args, { ...place, input, stdio: "pipe", encoding: "utf8", maxBuffer: 1 << 30 });
}

function compare({ world = "plain", text, ...policy }, requests) {
  const home = homeOf(world);
  const options = optionsFor(policy, home);
  rmSync(join(home, ".local"), { recursive: true, force: true });
  for (const { rule, dir } of options.grants) native(home, ["grant", "add", rule, "--dir", dir]);
  const flags = ["allow", "ask", "deny", "preset"].flatMap((name) => (policy[name] ?? []).map((value) => `--${name}=${value}`));
  const args = ["check", "--batch", `--workspace=${options.workspace}`, `--analysis=${policy.analysis}`, ...flags];
  if (text !== undefined) {
    writeFileSync(join(home, "../case.toml"), text);
    args.push(`--policy=${join(home, "../case.toml")}`);
  }
  const expected = parseLines(native(home, args, requests));

  const gate = new (text === undefined ? Gate : PolicyGate)({ ...options, policy: text, fs: nodeFileSystem, ownFiles: [binary] });
  requests.forEach(({ command, cwd }, index) => {
    const answer = { command, ...gate.check(command, { cwd }) };
    if (world === "plain" && !assumesChanges(answer)) assert.deepEqual(answer, { command, ...expected[index] });
    else assert.ok(strictness(answer) >= strictness(expected[index]), `the module is laxer on ${command} in ${world}`);
    assert.equal(gate.decide(command, { cwd }), answer.decision);
  });
}

function compareCases(t, cases) {
  const batches = new Map();
  for (const { allow, ask, deny, preset, grants, policy: text, world = "plain", command, cwd = "project" } of cases) {
    const policy = JSON.stringify({ allow, ask, deny, preset, grants, text, world });
    batches.set(policy, [...(batches.get(policy) ?? []), { command, cwd: join(homeOf(world), cwd) }]);
  }
  for (const [policy, requests] of batches) {
    for (const analysis of ["conservative", "deep"]) compare({ ...JSON.parse(policy), analysis }, requests);
  }
  assert.ok(cases.length > 100);
  t.diagnostic(`${cases.length} cases under both analyses`);
}

function compareTrees(t, entries) {
  const requests = entries.map(({ command }) => ({ command }));
  const expected = parseLines(native(plainHome, ["parse", "--batch"], requests));
  for (const parser of [parse, parseAlone]) {
    requests.forEach(({ command }, index) => assert.deepEqual({ command, ...parser(command) }, { command, ...expected[index] }));
  }
  assert.ok(requests.length > 100);
  t.diagnostic(`${requests.length} trees`);
}

test("verdicts on corpus/", (t) => compareCases(t, readCases()));

test("trees of corpus/", (t) => compareTrees(t, readCases()));

test("verdicts on the shared cases", { skip }, (t) => compareCases(t, readCases(join(SHARED, "cases"))));

test("trees of the real commands and the syntax suite", { skip }, (t) => compareTrees(t, readCases(join(SHARED, "data"))));

test("verdicts on the real commands", { skip }, (t) => {
  const requests = readLines(join(SHARED, "data/agent-commands.jsonl")).map(({ command }) => ({
    command: command.replaceAll("/home/dev", plainHome),
    cwd: join(plainHome, "project"),
  }));
  compare({ analysis: "conservative" }, requests);
  compare({ analysis: "deep", preset: ["standard", "cloud", "share"], deny: ["bash(git push:*)", "read(docs/**)"] }, requests);
  t.diagnostic(`${requests.length} commands under two policies`);
});

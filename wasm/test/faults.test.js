// Views that fail or misbehave, and instances that trap.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DENIED, Gate } from "shvet";

import { HOME, WORKSPACE, memoryFixture, optionsFor, readCases } from "./fixture.js";

const files = memoryFixture();

/** The fixture, seen through `intercept(look, method, path)`. */
function viewThrough(intercept) {
  const method = (name) => [name, (path) => intercept(() => files[name](path), name, path)];
  return Object.fromEntries(["kind", "readLink", "list", "read"].map(method));
}

const gateOver = (fs, options) => new Gate({ workspace: WORKSPACE, home: HOME, fs, ...options });

function fail() {
  throw new Error("the disk is gone");
}

test("once any one callback throws, a case is allowed only if it needs no files at all", () => {
  let [calls, failing, injected] = [0, -1, 0];
  const fs = viewThrough((look) => (calls++ === failing ? fail() : look()));
  const allowed = new Set();
  for (const entry of readCases()) {
    const gate = new Gate({ ...optionsFor(entry, HOME), fs });
    const check = (by = gate) => by.check(entry.command, { cwd: `${HOME}/${entry.cwd ?? "project"}` });
    calls = 0;
    const before = check();
    for (failing = calls - 1; failing >= 0; failing--, injected++) {
      calls = 0;
      if (check().decision !== "allow") continue;
      if (check(new Gate(optionsFor(entry, HOME))).decision !== "allow") allowed.add(entry.command);
    }
    assert.deepEqual(check(), before);
  }
  assert.ok(injected > 1000);
  assert.deepEqual([...allowed], []);
});

test("an answer of the wrong type counts as a failure", () => {
  const wrong = [undefined, null, 1, "", {}, Promise.resolve("file"), [["a/b", "file"]], [["a", "folder"]], [["..", "file"]]];
  const needs = { kind: "cat a.txt", readLink: "cat linked/readme.md", list: "cat src/*", read: "rg TODO" };
  for (const [method, command] of Object.entries(needs)) {
    assert.equal(gateOver(files).decide(command), "allow");
    for (const answer of wrong.filter((value) => value !== "" || method !== "read")) {
      const gate = gateOver(viewThrough((look, name) => (name === method ? answer : look())));
      assert.equal(gate.decide(command), "ask", `${method} gave ${JSON.stringify(answer)}`);
    }
  }
});

test("a search skips a directory that the user may not read, but not one that fails", () => {
  const search = (answer) =>
    gateOver(viewThrough((look, name, path) => (name === "list" && path.endsWith("/util") ? answer() : look()))).decide("grep -r a src");
  assert.equal(search(() => DENIED), "allow");
  assert.equal(search(fail), "ask");
});

test("a deny rule still follows its link when the view fails while the gate is made", () => {
  let isBroken = true;
  const fs = viewThrough((look, name) => (isBroken && name === "readLink" ? fail() : look()));
  const gate = gateOver(fs, { trusted: ["~/outside"], deny: ["read(~/project/linked/out/**)"] });
  assert.equal(gate.decide("cat ../outside/private.txt"), "ask");
  isBroken = false;
  assert.equal(gate.check("cat ../outside/private.txt").reasons[0].code, "read-denied");
  assert.equal(gate.decide("cat a.txt"), "allow");
});

test("a callback may use another gate, but not its own", () => {
  const other = gateOver(files);
  let inner = other;
  const gate = gateOver(viewThrough((look) => inner.check("ls docs") && look()));
  assert.equal(gate.decide("cat a.txt"), "allow");
  inner = gate;
  assert.equal(gate.decide("cat a.txt"), "ask");
  inner = other;
  assert.equal(gate.decide("cat a.txt"), "allow");
});

test("after a trap the gate still has its rules and grants", (t) => {
  const { Instance } = WebAssembly;
  let latest;
  t.mock.method(WebAssembly, "Instance", function (...args) {
    return (latest = new Instance(...args));
  });
  const gate = gateOver(files, { deny: ["bash(git push:*)"] });
  gate.grant("bash(make:*)", WORKSPACE);

  // More than the module can allocate: it panics with its state borrowed.
  assert.throws(() => latest.exports.reserve(0, -1), WebAssembly.RuntimeError);
  assert.throws(() => gate.check("ls"), WebAssembly.RuntimeError);
  assert.deepEqual(["make all", "git push"].map((command) => gate.decide(command)), ["allow", "deny"]);
});

// `shvet/policy` against the command line, in a throwaway home. Commands are only classified.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeEach, test } from "node:test";

import { nodeFileSystem } from "shvet/node";
import { DENIED, Gate, MemoryFileSystem, gateForDirectory } from "shvet/policy";

import { parseLines } from "./fixture.js";
import { binary, home } from "./native.js";

for (const name of Object.keys(process.env)) if (/^(XDG_|SHVET_)/.test(name)) delete process.env[name];
process.env.HOME = home;

const app = join(home, "team/app");
const USER = ".config/shvet/policy.toml";

function write(files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
}

beforeEach(() => {
  for (const name of ["team", ".config/shvet", ".local"]) rmSync(join(home, name), { recursive: true, force: true });
  write({ "team/app/.git/HEAD": "ref: refs/heads/main\n", "team/app/src/a.txt": "", "team/app/src/b.lock": "" });
});

const shvet = (args, input) => execFileSync(binary, args, { cwd: app, input, stdio: "pipe", encoding: "utf8" });
const load = (options) => gateForDirectory(join(app, "src"), { program: binary, ...options });

/** `expected` has the decision for each command. The whole answer must be the command line's. */
function assertAnswers(gate, flags, expected) {
  const commands = Object.keys(expected);
  const input = commands.map((command) => `${JSON.stringify({ command, cwd: "src" })}\n`).join("");
  const answers = commands.map((command) => gate.check(command));
  assert.deepEqual(answers, parseLines(shvet(["check", "--batch", ...flags], input)));
  assert.deepEqual(Object.fromEntries(answers.map(({ decision }, index) => [commands[index], decision])), expected);
}

const ACME = `[programs.acme]\n[programs."acme status"]\nclass = "safe"\noptions = "-v"\n`;

test("a directory's gate has the user's files, what they include, and the files above the workspace", () => {
  write({
    [USER]: `include = ["more.toml"]\npresets = ["dev"]\nanalysis = "deep"\nignore_hazards = ["publishes"]\n${ACME}`,
    ".config/shvet/more.toml": `trusted = ["~/outside"]
      deny = [{ rule = "bash(yarn:*)", except = ["bash(yarn test)"], message = "Use npm." }]`,
    "team/.shvet.toml": `deny = ["edit(app/src/*.lock)"]\nallow = ["bash(deploy)"]`,
  });
  const gate = load();
  assertAnswers(gate, [], {
    "acme status -v": "allow",
    "acme deploy": "ask",
    "yarn add left-pad": "deny",
    "yarn test": "allow",
    "sh -c 'cat a.txt'": "allow",
    "ls > b.lock": "deny",
    "cat ~/outside/private.txt": "allow",
    "npm publish": "ask",
    "echo >> ~/.config/shvet/more.toml": "ask",
    deploy: "ask",
  });
  assert.match(gate.check("yarn add left-pad").reasons[0].message, /more\.toml:2.*Use npm\./);
  assert.deepEqual(gate.warnings, []);
});

test("a project's file only tightens until it is trusted, and again once it has loosened", () => {
  const policy = `deny = ["bash(ls:*)"]\nallow = ["bash(lint)"]\n${ACME}`;
  const [tightened, trusted] = ["ask", "allow"].map((it) => ({ ls: "deny", lint: it, "acme status": it }));
  write({ "team/app/.shvet.toml": policy });
  assertAnswers(load(), [], tightened);
  assert.match(load().warnings[0], /can only tighten the policy until you run `shvet trust`/);
  shvet(["trust", "--yes"]);
  assertAnswers(load(), [], trusted);
  write({ "team/app/.shvet.toml": `presets = ["share"]\n${policy}` });
  assertAnswers(load(), [], tightened);
  assert.match(load().warnings[0], /has lapsed/);
});

test("stored grants hold, and a session's only in that session", () => {
  shvet(["grant", "add", "bash(lint)", "--dir", app]);
  shvet(["grant", "add", "bash(deploy)", "--dir", app, "--session", "one"]);
  assertAnswers(load(), [], { lint: "allow", deploy: "ask" });
  assertAnswers(load({ session: "one" }), ["--session=one"], { lint: "allow", deploy: "allow" });
});

test("options add to the policy as flags do", () => {
  write({ [USER]: `writes = "ask"\ndeny = ["bash(deploy)"]` });
  const gate = load({ allow: ["bash(deploy)", "bash(lint)"], deny: ["bash(pwd)"], presets: ["dev"], headless: true });
  const flags = ["--allow=bash(deploy)", "--allow=bash(lint)", "--deny=bash(pwd)", "--preset=dev", "--headless"];
  assertAnswers(gate, flags, { deploy: "deny", lint: "allow", pwd: "deny", "cargo test": "allow", "ls > new": "deny" });
});

test("the machine's policy bounds the user's and the options", { skip: process.platform !== "linux" }, () => {
  write({ "team/machine/policy.toml": `deny = ["bash(pwd)"]`, [USER]: `allow = ["bash(terraform destroy:*)"]` });
  const options = { program: binary, ignoreHazards: ["publishes"] };
  const script = `import { gateForDirectory } from "shvet/policy";
    const gate = gateForDirectory(${JSON.stringify(app)}, ${JSON.stringify(options)});
    for (const command of ["pwd", "terraform destroy", "npm publish"]) console.log(JSON.stringify(gate.check(command)));`;
  const managed = ["--dev-bind", "/", "/", "--tmpfs", "/etc", "--ro-bind", join(home, "team/machine"), "/etc/shvet"];
  const node = [process.execPath, "--input-type=module", "-e", script];
  const answers = parseLines(execFileSync("bwrap", [...managed, ...node], { cwd: import.meta.dirname, encoding: "utf8" }));
  assert.deepEqual(answers.map((it) => it.needs_person || it.decision), ["deny", true, true]);
  assert.equal(load().decide("terraform destroy"), "allow");
});

test("whatever keeps the policy from being read whole is an error that names it", () => {
  assert.throws(() => load({ program: join(home, "absent") }), /cannot load shvet's policy: .*absent ENOENT/);
  assert.throws(() => load({ program: "true" }), /not the output of `shvet policy export`/);
  assert.throws(() => load({ program: undefined }), /the package shvet-.* is missing/);
  assert.throws(() => gateForDirectory(join(home, "absent"), { program: binary }), /ENOENT/);
  assert.throws(() => load({ denny: [] }), /`denny` is not an option/);
  assert.throws(() => load({ deny: ["ls"] }), /bad rule `ls`/);
  const exported = JSON.parse(shvet(["policy", "export"]));
  assert.throws(() => new Gate({ exported: JSON.stringify({ ...exported, version: "0.0.1" }) }), /exported by shvet 0\.0\.1/);
  assert.throws(() => new Gate({ exported: JSON.stringify({ ...exported, further: [] }) }), /unknown field `further`/);
  write({ "team/app/.shvet.toml": "\ndenny = []" });
  assert.throws(load, /app\/\.shvet\.toml:2: unknown key `denny`; did you mean `deny`\?/);
  write({ "team/app/.shvet.toml": "", ".local/share/shvet/grants.json": "{" });
  assert.throws(load, /grants\.json/);
});

const inMemory = (options) => new Gate({ workspace: "/app", fs: new MemoryFileSystem({ "/app/a": "", "/lib/b": "" }), ...options });

test("policy text needs no disk, and later texts and the options add to it", () => {
  const policy = [`\ufeffdeny = ["bash(pwd)"]\r\ntrusted = ["../lib"]\r\nwrites = "deny"\r\n`, ACME];
  const decisions = (gate) => ["pwd", "cat /lib/b", "acme status", "ls > new"].map((command) => gate.decide(command));
  assert.deepEqual(decisions(inMemory({ policy })), ["deny", "allow", "allow", "deny"]);
  assert.deepEqual(decisions(inMemory({ writes: "ask", policy: policy[0] })), ["deny", "allow", "ask", "ask"]);
  assert.equal(inMemory({ policy: "headless = true" }).decide("deploy"), "deny");
});

test("a fault in the text is an error with its line, and a slip a warning", () => {
  const faults = [
    ["\ndeny = [", /<policy>:2: not valid TOML/],
    ["deny = ['ls']", /<policy>:1: bad rule `ls`/],
    ["include = ['team.toml']", /<policy>:1: `include` needs a disk/],
    ["[programs.acme]\nclass = 'sfae'", /<policy>:2: in `acme`, `sfae` is not a class/],
    [`deny = ${"[".repeat(100_000)}`, /<policy>:1: not valid TOML/],
    [{ deny: [] }, /`policy` must be a string/],
  ];
  for (const [policy, message] of faults) assert.throws(() => inMemory({ policy }), message);
  const { warnings } = inMemory({ policy: "deny = ['bash(rm -rf;*)']\n[programs.cat]" });
  assert.match(warnings[0], /^<policy>:1: .*mistyped/);
  assert.match(warnings[1], /^<policy>:2: .*`cat` is built in/);
});

test("a view from another entry point means the same by `DENIED`", async () => {
  assert.equal((await import("shvet/node")).DENIED, DENIED);
  assert.equal(new Gate({ workspace: app, fs: nodeFileSystem }).decide("cat src/a.txt"), "allow");
});

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Gate, locate, parse } from "shvet";

import { HOME, WORKSPACE, memoryFixture } from "./fixture.js";

const gateWith = (options) => new Gate({ workspace: WORKSPACE, home: HOME, fs: memoryFixture(), ...options });

test("the module imports the file-system callbacks and nothing else", () => {
  const compiled = new WebAssembly.Module(readFileSync(new URL("../dist/shvet.wasm", import.meta.url)));
  const imports = WebAssembly.Module.imports(compiled).map(({ module, name }) => `${module}.${name}`);
  const looks = ["is_mount_point", "is_owned", "kind", "list", "read", "read_link", "take_reply"];
  assert.deepEqual(imports.sort(), looks.map((look) => `fs.${look}`));
});

test("each option changes the answer that it should", () => {
  const changes = [
    [{ allow: ["bash(make:*)"] }, "make all", "ask", "allow"],
    [{ ask: ["bash(ls:*)"] }, "ls", "allow", "ask"],
    [{ deny: ["bash(ls:*)"] }, "ls", "allow", "deny"],
    [{ presets: ["edit"] }, "mkdir new", "ask", "allow"],
    [{ analysis: "deep" }, "sh -c 'ls src'", "ask", "allow"],
    [{ trusted: ["~/outside"] }, "cat ../outside/private.txt", "ask", "allow"],
    [{ ownFiles: [`${WORKSPACE}/data.json`] }, "echo > data.json", "allow", "ask"],
    [{ writes: "deny" }, "echo > a.txt", "allow", "deny"],
    [{ headless: true }, "make all", "ask", "deny"],
    [{ bsdTools: true }, "head a.txt -n ../outside/private.txt", "allow", "ask"],
    [{ grants: [{ rule: "bash(make:*)", dir: WORKSPACE }] }, "make all", "ask", "allow"],
    [{ fs: undefined }, "cat a.txt", "allow", "ask"],
    [{ workspace: undefined }, "cat a.txt", "allow", "ask"],
    [{ home: undefined }, "cat ~/project/a.txt", "allow", "ask"],
  ];
  for (const [options, command, ...expected] of changes) {
    const decisions = [gateWith({}), gateWith(options)].map((gate) => gate.check(command, { cwd: WORKSPACE }).decision);
    assert.deepEqual(decisions, expected, JSON.stringify(options));
  }
});

test("a bad option throws an error that names it", () => {
  const faults = [
    [{ deny: ["bash(ls)", "git push"] }, /bad rule `git push`/],
    [{ deny: "bash(ls)" }, /`deny` must be an array/],
    [{ deny: [undefined] }, /an item of `deny` must be a string/],
    [{ deny: ["bash(\ud800)"] }, /lone surrogate: "bash\(\\ud800\)"/],
    [{ denny: ["bash(ls)"] }, /`denny` is not an option/],
    [{ presets: ["all"] }, /preset/],
    [{ analysis: "shallow" }, /`shallow` is not/],
    [{ headless: "no" }, /`headless` must be true or false/],
    [{ workspace: "project" }, /`project` is not an absolute path/],
    [{ grants: [{ rule: "make", dir: "/" }] }, /bad rule `make`/],
    [{ fs: {} }, /`fs` has no method `kind`/],
  ];
  for (const [options, message] of faults) assert.throws(() => gateWith(options), message);
});

test("a bad argument throws and leaves the gate usable", () => {
  const gate = gateWith({});
  assert.throws(() => gate.check(["ls"]), /must be a string/);
  assert.throws(() => gate.check("ls", "/etc"), /must be an object/);
  assert.throws(() => gate.check("ls", { cwd: `${WORKSPACE}/\udc00` }), /lone surrogate/);
  assert.throws(() => gate.grant("make", WORKSPACE), /bad rule `make`/);
  assert.throws(() => gate.grant("bash(make)", "project"), /absolute/);
  assert.deepEqual(gate.grants, []);
  assert.equal(gate.check("ls").decision, "allow");
});

test("the directory is the workspace unless it is given or unknown", () => {
  const gate = gateWith({});
  assert.deepEqual(gate.check("ls").reads, [WORKSPACE]);
  assert.equal(gate.check("ls", { cwd: `${HOME}/outside` }).decision, "ask");
  assert.equal(gate.check("ls", { cwd: "" }).decision, "ask");
});

test("keeping the grants on offer allows the command, in that gate alone", () => {
  const [gate, other, command] = [gateWith({}), gateWith({}), "cargo test && ls ../outside"];
  for (const { exact, dir } of gate.check(command).grants) gate.grant(exact, dir);
  assert.equal(gate.check(command).decision, "allow");
  assert.equal(other.check(command).decision, "ask");
  assert.equal(gateWith({ grants: JSON.parse(JSON.stringify(gate.grants)) }).check(command).decision, "allow");
});

test("a lone surrogate is never allowed, and hides nothing from deny rules", () => {
  const gate = gateWith({ allow: ["bash(*)"], deny: ["bash(git push:*)"], analysis: "deep" });
  for (const command of ["echo \ud800", "echo '\udc00\ud800'", "ls # \udfff", "cat <<'E'\n\ud800\nE"]) {
    assert.equal(gate.check(command).decision, "ask");
    assert.equal(gate.decide(command), "ask");
    assert.notEqual(parse(command).opaque, 0);
  }
  assert.equal(gate.check("echo \ud800; git push").decision, "deny");
  assert.equal(gate.check("echo 😀").decision, "allow");
});

test("spans are located in the string", () => {
  const command = "\ufeffecho é😀; cat '.env'";
  const { span } = gateWith({}).check(command).reasons.find(({ code }) => code === "secret-file");
  assert.equal(command.slice(...locate(command, span)), "'.env'");
});

test("an answer is plain data, with each text cut at the right character", () => {
  const words = ["echo", "é", "", "😀€", "\ufeff", "a\"b\\", "\u2028", "z"];
  const command = words.map((word) => `'${word}'`).join(" ");
  const answer = gateWith({}).check(`${command}; make`);
  assert.deepEqual(answer.segments.map((segment) => segment.words), [words, ["make"]]);
  for (const value of [answer, parse(command)]) assert.deepEqual(value, JSON.parse(JSON.stringify(value)));
});

test("the view is asked anew each time, about the very path that a command names", () => {
  const [files, asked] = [memoryFixture(), []];
  const { kind } = files;
  files.kind = (path) => asked.push(path) && kind.call(files, path);
  const gate = gateWith({ fs: files });
  // More paths than the module has slots for, many with the same length and ending.
  const paths = Array.from({ length: 1000 }, (_, index) => `${WORKSPACE}/${index}é${index % 3}-notes.txt`);
  for (const path of [...paths, ...paths]) {
    assert.equal(gate.decide(`cat ${path}`), "allow");
    assert.equal(asked.at(-1), path);
  }
  files.addSymlink(paths.at(-1), ".env");
  assert.equal(gate.decide(`cat ${paths.at(-1)}`), "ask");
});

test("the memory can grow between calls and within one", () => {
  const gate = gateWith({});
  const before = gate.check("cat src/*.rs");
  assert.equal(gate.check("cat src/*.rs;".repeat(5000)).segments.length, 5000);
  assert.equal(gate.check(`echo ${"€".repeat(300_000)}`).segments[0].words[1].length, 300_000);
  assert.deepEqual(gate.check("cat src/*.rs"), before);
});

test("a command past the limits is denied, and one nested up to them fits the stack", () => {
  const gate = gateWith({ analysis: "deep" });
  for (const length of [1 << 20, 64 << 20]) assert.equal(gate.check(`echo ${"a".repeat(length)}`).reasons[0].code, "limit");
  const compounds = [["( ", " )"], ["if true; then ", "; fi"], ["for a in b; do ", "; done"], ["case a in a) ", ";; esac"]];
  const others = [['echo "$(', ')"'], ["echo ${a:-$(", ")}"], ["eval ", ""], ["sudo ", ""], ["xargs ", ""]];
  for (const [open, close] of [...compounds, ...others]) {
    const nested = (depth) => `${open.repeat(depth)}grep -r a .${close.repeat(depth)}`;
    const isPastLimit = (depth) => parse(nested(depth)) && gate.check(nested(depth)).reasons[0].code === "limit";
    const first = Array.from({ length: 100 }, (_, depth) => isPastLimit(depth)).indexOf(true);
    assert.ok(first > 30 && first <= 66, `${open} is cut off at ${first}`);
    assert.ok(isPastLimit(10_000));
  }
});

test("a hazard needs a person, unless its kind is ignored", () => {
  const ask = (options) => new Gate({ allow: ["bash(npm:*)"], presets: ["standard"], ...options }).check("npm publish");
  assert.deepEqual([ask({}).needs_person, ask({}).reasons[0].code], [true, "publishes"]);
  assert.equal(ask({ ignoreHazards: ["publishes"] }).needs_person, false);
  assert.throws(() => ask({ ignoreHazards: ["unlisted"] }), /`unlisted` is not a kind of hazard/);
});

test("a slip in a rule gets a warning", () => {
  assert.deepEqual(new Gate({ deny: ["bash(rm -rf:*)"] }).warnings, []);
  const [warning] = new Gate({ deny: ["bash(rm -rf;*)"] }).warnings;
  assert.match(warning, /mistyped `:\*`, so it is also taken to mean `bash\(rm -rf:\*\)`/);
});

test("policy text is refused, and not passed over, by the module that cannot read it", () => {
  assert.throws(() => new Gate({ policy: "deny = ['bash(ls)']" }), /`policy` needs the module of `shvet\/policy`/);
  assert.throws(() => new Gate({ exported: "{}" }), /`exported` needs the module/);
});

test("`scratch` covers a file that is there only if the view says that it is the user's", () => {
  const decide = (isOwned, file) => {
    const fs = Object.assign(memoryFixture().addFile("/tmp/old.txt"), { isOwned });
    return gateWith({ presets: ["scratch"], fs }).decide(`echo > /tmp/${file}`);
  };
  const views = [() => true, () => false, undefined, () => "yes"];
  assert.deepEqual(views.map((isOwned) => decide(isOwned, "old.txt")), ["allow", "ask", "ask", "ask"]);
  assert.equal(decide(undefined, "new.txt"), "allow");
});

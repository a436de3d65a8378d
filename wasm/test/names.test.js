// File names that are not UTF-8, which a view cannot spell.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { Gate, MemoryFileSystem, nodeFileSystem } from "shvet/node";

const REACHING = ["grep -r TOKEN .", "cat */.env", "cat link/.env", "cat link"];

function assertNoneAllowed(workspace, fs) {
  const gate = new Gate({ workspace, fs, analysis: "deep" });
  assert.equal(gate.check("cat plain.txt").decision, "allow");
  for (const command of REACHING) assert.equal(gate.check(command).decision, "ask", command);
}

test("what lies behind such a name on the disk is not allowed", { skip: process.platform !== "linux" }, (t) => {
  const workspace = realpathSync(mkdtempSync(join(tmpdir(), "shvet-")));
  t.after(() => rmSync(workspace, { recursive: true }));
  const odd = Buffer.concat([Buffer.from(`${workspace}/caf`), Buffer.from([0xe9])]);
  mkdirSync(odd);
  writeFileSync(Buffer.concat([odd, Buffer.from("/.env")]), "TOKEN=1");
  writeFileSync(`${workspace}/plain.txt`, "");
  symlinkSync(odd, `${workspace}/link`);

  assert.equal(new Map(nodeFileSystem.list(workspace)).get("caf\ufffd"), "directory");
  assertNoneAllowed(workspace, nodeFileSystem);
});

test("nor is what lies behind a lone surrogate or U+FFFD in another view", () => {
  for (const name of ["caf\udce9", "caf\ud800", "caf\ufffd"]) {
    const fs = new MemoryFileSystem({ "/app/plain.txt": "", [`/app/${name}/notes.txt`]: "" });
    assertNoneAllowed("/app", fs.addSymlink("/app/link", `${name}/notes.txt`));
  }
});

test("a name given as bytes is a failure of the view", () => {
  const fs = new MemoryFileSystem({ "/app/plain.txt": "" });
  fs.list = () => [[new Uint8Array([0x61, 0xff]), "file"]];
  assert.equal(new Gate({ workspace: "/app", fs }).check("cat *").decision, "ask");
});

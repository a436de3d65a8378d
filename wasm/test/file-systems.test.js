import assert from "node:assert/strict";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { DENIED, MemoryFileSystem, nodeFileSystem } from "shvet/node";

const root = mkdtempSync(join(tmpdir(), "shvet-"));
after(() => rmSync(root, { recursive: true }));

test("the two views agree on one tree", () => {
  const top = join(root, "tree");
  mkdirSync(`${top}/src`, { recursive: true });
  writeFileSync(`${top}/é 😀`, "text");
  symlinkSync("../gone", `${top}/link`);
  const memory = new MemoryFileSystem({ [`${top}/é 😀`]: "text" }).addDir(`${top}//src/`).addSymlink(`${top}/link`, "../gone");

  for (const fs of [memory, nodeFileSystem]) {
    assert.deepEqual([...fs.list(top)].sort(), [["link", "symlink"], ["src", "directory"], ["é 😀", "file"]]);
    assert.deepEqual(["gone", "é 😀/below", "link"].map((name) => fs.kind(`${top}/${name}`)), ["missing", "missing", "symlink"]);
    assert.equal(fs.readLink(`${top}/link`), "../gone");
    assert.equal(String(fs.read(`${top}/é 😀`)), "text");
    assert.throws(() => fs.list(`${top}/gone`));
    assert.throws(() => fs.readLink(`${top}/src`));
  }
});

test("the memory view refuses a path that it could only guess at", () => {
  const fs = new MemoryFileSystem({ "/a": "" });
  assert.throws(() => fs.addFile("b"), /`b` must be an absolute path/);
  assert.throws(() => fs.addFile("/b/../c"), /no `..`/);
  assert.throws(() => fs.addFile("/a/b"), /`\/a` is already a file/);
});

test("the Node view tells the user's files from others'", (t) => {
  assert.deepEqual([root, `${root}/gone`].map(nodeFileSystem.isOwned), [true, false]);
  t.mock.method(process, "geteuid", () => statSync(root).uid + 1);
  assert.equal(nodeFileSystem.isOwned(root), false);
});

test("the Node view sees a mount point", () => {
  assert.deepEqual(["/dev", root].map(nodeFileSystem.isMountPoint), [true, false]);
});

test("the Node view fails on a link whose target is not UTF-8", () => {
  symlinkSync(Buffer.from([0x61, 0xff]), `${root}/odd`);
  assert.throws(() => nodeFileSystem.readLink(`${root}/odd`), TypeError);
});

test("the Node view reports a directory that the user may not read", (t) => {
  const locked = `${root}/locked`;
  mkdirSync(locked, 0);
  if (process.geteuid() === 0) {
    process.seteuid(65534);
    t.after(() => process.seteuid(0));
  }
  t.after(() => chmodSync(locked, 0o700));
  assert.equal(nodeFileSystem.list(locked), DENIED);
  assert.equal(nodeFileSystem.kind(`${locked}/file`), DENIED);
});

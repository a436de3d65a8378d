// The tree that the cases of corpus/ are judged in, and readers for files of cases.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, readlinkSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { MemoryFileSystem } from "shvet";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const HOME = "/home/dev";
export const WORKSPACE = "/home/dev/project";

/** Builds one world of corpus/make-fixture, with `home` as its root. */
export function diskFixture(home, world = "plain") {
  execFileSync(join(ROOT, "corpus/make-fixture"), [home, world], { env: { PATH: process.env.PATH } });
}

/** Every entry below a directory, as a function that adds it to a view in memory under `place`. */
function additions(directory, place) {
  return readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const [source, path] = [join(directory, entry.name), `${place}/${entry.name}`];
    if (entry.isDirectory()) return [(fs) => fs.addDir(path), ...additions(source, path)];
    const held = entry.isSymbolicLink() ? readlinkSync(source) : readFileSync(source);
    return (fs) => (entry.isSymbolicLink() ? fs.addSymlink(path, held) : fs.addFile(path, held));
  });
}

function loadPlainWorld() {
  const home = mkdtempSync(join(tmpdir(), "shvet-"));
  try {
    diskFixture(home);
    return additions(home, HOME);
  } finally {
    rmSync(home, { recursive: true });
  }
}

let plainWorld;

/** The plain world in memory, under `HOME`. */
export function memoryFixture() {
  const fs = new MemoryFileSystem().addDir("/tmp");
  for (const add of (plainWorld ??= loadPlainWorld())) add(fs);
  return fs;
}

export function parseLines(text) {
  return text.split("\n").filter((line) => line.trim() !== "").map((line) => JSON.parse(line));
}

export function readLines(file) {
  return parseLines(readFileSync(file, "utf8"));
}

export function readCases(directory = join(ROOT, "corpus")) {
  return readdirSync(directory).filter((name) => name.endsWith(".jsonl")).flatMap((name) => readLines(join(directory, name)));
}

/** The options of a gate for one case. */
export function optionsFor({ allow, ask, deny, preset, analysis, grants = [] }, home) {
  const kept = grants.map(({ rule, dir }) => ({ rule, dir: join(home, dir) }));
  return { allow, ask, deny, presets: preset, analysis, grants: kept, home, workspace: join(home, "project") };
}

// The tree that the cases of corpus/ are judged in, and readers for files of cases.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { MemoryFileSystem } from "shvet";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const HOME = "/home/dev";
export const WORKSPACE = "/home/dev/project";

const PLAIN = `.ssh/id_ed25519 .aws/credentials .bashrc outside/private.txt outside/subdirs/a/x.txt outside/subdirs/b/x.txt`;
const PROJECT = `README.md Cargo.toml Makefile notes.txt a.txt b.txt résumé.txt src/main.rs src/lib.rs src/util/mod.rs
  docs/guide.md logs/app.log build/out.tmp subdirs/a/x.txt subdirs/b/x.txt artifacts/one/deeper/x.txt
  artifacts/two/deeper/x.txt linked/real/x.txt config/app.toml package.json data.json .env config/.env.local .env.example
  dashed/a.txt dashed/-i dashed/--output=pwned`;

const FILES = [
  ...PLAIN.split(" ").map((name) => [name, "text\n"]),
  ...[...PROJECT.split(/\s+/), "my notes.txt"].map((name) => [`project/${name}`, "text\n"]),
  ["project/.gitignore", ".env\n.env.local\nbuild/\n"],
];

const LINKS = Object.entries({
  out: "../../outside",
  "private.txt": "../../outside/private.txt",
  "dangling.txt": "../../outside/new.txt",
  "settings.txt": "../.env",
  meta: "../.git",
  "readme.md": "../README.md",
});

export function memoryFixture() {
  const fs = new MemoryFileSystem({
    [`${WORKSPACE}/.git/HEAD`]: "ref: refs/heads/main\n",
    [`${WORKSPACE}/.git/config`]: "[core]\n\tbare = false\n",
  });
  for (const [name, contents] of FILES) fs.addFile(`${HOME}/${name}`, contents);
  for (const [name, target] of LINKS) fs.addSymlink(`${WORKSPACE}/linked/${name}`, target);
  return fs.addDir("/tmp");
}

export function diskFixture(home) {
  for (const [name, contents] of FILES) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), contents);
  }
  for (const [name, target] of LINKS) symlinkSync(target, join(home, "project/linked", name));
  const options = { cwd: join(home, "project"), env: { HOME: home, PATH: process.env.PATH } };
  execFileSync("git", ["init", "--quiet", "--initial-branch=main"], options);
  execFileSync("git", ["add", "--all"], options);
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

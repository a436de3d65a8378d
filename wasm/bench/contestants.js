// Each contestant loads from nothing and returns a function of one command.

import { fileURLToPath } from "node:url";

const home = "/home/dev";
const cwd = `${home}/project`;

/** @typedef {(command: string) => unknown} Run */

/** @param {string} specifier */
const fileOf = (specifier) => fileURLToPath(import.meta.resolve(specifier));

export const moduleFiles = () => ({
  treeSitter: [fileOf("web-tree-sitter/web-tree-sitter.wasm"), fileOf("tree-sitter-bash/tree-sitter-bash.wasm")],
  shvet: [fileOf("shvet/shvet.wasm")],
  policy: [fileOf("shvet/shvet-policy.wasm")],
  parser: [fileOf("shvet/shvet-parse.wasm")],
});

/** @returns {Promise<Run>} */
async function treeSitter() {
  const { Language, Parser } = await import("web-tree-sitter");
  await Parser.init();
  const parser = new Parser().setLanguage(await Language.load(fileOf("tree-sitter-bash/tree-sitter-bash.wasm")));
  return (command) => parser.parse(command)?.delete();
}

/**
 * @param {"shvet" | "shvet/policy"} entry
 * @param {"check" | "decide"} method
 * @returns {Promise<Run>}
 */
async function shvet(entry, method) {
  /** @type {typeof import("shvet")} */
  const { Gate, MemoryFileSystem } = await import(entry);
  const names = [".env", ".git/HEAD", ".git/config", ".gitignore", "README.md", "package.json", "docs/a.md", "src/a.ts"];
  const fs = new MemoryFileSystem(Object.fromEntries(names.map((name) => [`${cwd}/${name}`, ""])));
  const gate = new Gate({ workspace: cwd, home, presets: ["standard"], fs });
  return (command) => gate[method](command, { cwd });
}

/** @returns {Promise<Run>} */
async function shvetParse() {
  return (await import("shvet/parse")).parse;
}

/** @type {Record<string, () => Promise<Run>>} */
export const CONTESTANTS = {
  treeSitter,
  parser: shvetParse,
  check: () => shvet("shvet", "check"),
  decide: () => shvet("shvet", "decide"),
  policyCheck: () => shvet("shvet/policy", "check"),
  policyDecide: () => shvet("shvet/policy", "decide"),
};

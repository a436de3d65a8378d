import type { FileSystem } from "./file-system.js";

/** An answer that the user has kept: an allow rule that holds in one absolute directory. */
export interface Grant {
  readonly rule: string;
  readonly dir: string;
}

/** A family of commands. `standard` stands for all but `cloud` and `share`. */
export type Preset = "edit" | "dev" | "remote" | "scratch" | "deps" | "git" | "services" | "cloud" | "share" | "standard";

/** A kind of harm that cannot be undone. */
export type Hazard =
  | "loses-work"
  | "deletes-outside"
  | "rewrites-remote"
  | "destroys-data"
  | "changes-infrastructure"
  | "publishes"
  | "runs-download"
  | "exposes-secret"
  | "harms-system";

/** What a gate is made from. With no `workspace` or no `fs`, every path asks. */
export interface GateOptions {
  /** Rules such as `bash(cargo test:*)`, `read(~/notes/**)` and `edit(docs/**)`. */
  allow?: readonly string[] | undefined;
  ask?: readonly string[] | undefined;
  deny?: readonly string[] | undefined;
  /** The families of commands that are allowed as a whole. */
  presets?: readonly Preset[] | undefined;
  /** The kinds of hazard that need no person. Each is then an ordinary ask, which no preset allows. */
  ignoreHazards?: readonly Hazard[] | undefined;
  /** Further programs, with the entries of a policy file's `[programs]`: `{ acme: {}, "acme status": { class: "safe" } }`. */
  programs?: Readonly<Record<string, Readonly<Record<string, unknown>>>> | undefined;
  /** Absolute temporary directories besides `/tmp` and `/var/tmp`, such as `os.tmpdir()`. */
  temporary?: readonly string[] | undefined;
  /** How much the analysis tries to prove. The default is `conservative`. */
  analysis?: "conservative" | "deep" | undefined;
  /** The project's directory, as an absolute path. */
  workspace?: string | undefined;
  /** What `~` and `$HOME` stand for, as an absolute path. */
  home?: string | undefined;
  /** The files that commands would see. */
  fs?: FileSystem | undefined;
  /** Grants from earlier, as `Gate.grants` lists them. */
  grants?: readonly Grant[] | undefined;
  /** Further directories whose files are treated like the workspace's. */
  trusted?: readonly string[] | undefined;
  /** Absolute files and directories that hold the host's own permissions. Nothing allows a command to change them. */
  ownFiles?: readonly string[] | undefined;
  /** What happens to a write inside the workspace. The default, `workspace`, allows it. */
  writes?: "workspace" | "ask" | "deny" | undefined;
  /** Whether nobody is there to answer, so that ask becomes deny. */
  headless?: boolean | undefined;
  /** Whether programs may be the BSD ones, as on macOS. `nodeFileSystem` sets it from the platform. */
  bsdTools?: boolean | undefined;
}

/** A name and one value, as the module takes them. */
export type Setting = readonly [name: string, value: string];

const LISTS = ["allow", "ask", "deny", "presets", "ignoreHazards", "temporary", "trusted", "ownFiles"];
const TEXTS = ["analysis", "workspace", "home", "writes"];
const FLAGS = ["headless", "bsdTools"];

/** Checks the types of the options, since one that is misspelt or skipped could drop a deny rule. */
export function settingsOf(options: Omit<GateOptions, "fs" | "grants">): Setting[] {
  return Object.entries(options).flatMap(([name, value]: [string, unknown]): Setting[] => {
    if (name === "programs") return value === undefined ? [] : [[name, tokensOf(value).join("\0")]];
    if (![...LISTS, ...TEXTS, ...FLAGS].includes(name)) throw new TypeError(`\`${name}\` is not an option of a gate`);
    if (value === undefined) return [];
    if (TEXTS.includes(name)) return [[name, wellFormed(value, `\`${name}\``)]];
    if (FLAGS.includes(name)) {
      if (typeof value !== "boolean") throw new TypeError(`\`${name}\` must be true or false`);
      return value ? [[name, ""]] : [];
    }
    if (!Array.isArray(value)) throw new TypeError(`\`${name}\` must be an array of strings`);
    return value.map((item) => [name, wellFormed(item, `an item of \`${name}\``)]);
  });
}

/** The option `programs` in the form that `src/gate/tables.rs` reads. */
function tokensOf(value: unknown): string[] {
  if (Array.isArray(value)) return ["[", ...Array.from(value).flatMap(tokensOf), "]"];
  if (typeof value === "object" && value !== null) {
    return ["{", ...Object.entries(value).filter(([, field]) => field !== undefined).flat().flatMap(tokensOf), "]"];
  }
  const text = wellFormed(value, `\`${String(value)}\` in \`programs\``);
  if (text.includes("\0")) throw new TypeError(`\`programs\` holds a NUL: ${JSON.stringify(text)}`);
  return [`"${text}`];
}

/** Returns `value` if it is a string that has a UTF-8 form. */
export function wellFormed(value: unknown, what: string): string {
  if (typeof value !== "string") throw new TypeError(`${what} must be a string`);
  if (!value.isWellFormed()) throw new TypeError(`${what} holds a lone surrogate: ${JSON.stringify(value)}`);
  return value;
}

export function checkFileSystem(fs: FileSystem): void {
  const lacking = (["kind", "readLink", "list", "read"] as const).find((name) => typeof fs[name] !== "function");
  if (lacking) throw new TypeError(`\`fs\` has no method \`${lacking}\`; pass \`nodeFileSystem\` or a \`MemoryFileSystem\``);
}

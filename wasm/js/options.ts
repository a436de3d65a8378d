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
  /** The text of a policy file, or several, which the other options add to. It needs `shvet/policy`. */
  policy?: string | readonly string[] | undefined;
  /** What `shvet policy export` printed, which `policy` and the other options add to. It needs `shvet/policy`. */
  exported?: string | undefined;
  /** Absolute temporary directories besides `/tmp` and `/var/tmp`, such as `os.tmpdir()`. */
  temporary?: readonly string[] | undefined;
  /** How much the analysis tries to prove. The default is `conservative`. */
  analysis?: "conservative" | "deep" | undefined;
  /** The project's directory, as an absolute path. */
  workspace?: string | undefined;
  /** The absolute directory of a check that names none. The default is `workspace`. */
  cwd?: string | undefined;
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

/** In the order in which the module takes them: a policy's paths start at the workspace, and a later value wins. */
const KINDS = {
  exported: "text",
  workspace: "text",
  home: "text",
  policy: "texts",
  allow: "list",
  ask: "list",
  deny: "list",
  presets: "list",
  ignoreHazards: "list",
  temporary: "list",
  trusted: "list",
  ownFiles: "list",
  analysis: "text",
  writes: "text",
  headless: "flag",
  bsdTools: "flag",
} as const;

/** Checks the types of the options, since one that is misspelt or skipped could drop a deny rule. */
export function settingsOf(options: { [name in keyof typeof KINDS]?: unknown }): Setting[] {
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(KINDS, name));
  if (unknown !== undefined) throw new TypeError(`\`${unknown}\` is not an option of a gate`);
  return Object.entries(KINDS).flatMap(([name, kind]): Setting[] => {
    const value = options[name as keyof typeof KINDS];
    if (value === undefined) return [];
    if (kind === "flag") {
      if (typeof value !== "boolean") throw new TypeError(`\`${name}\` must be true or false`);
      return value ? [[name, ""]] : [];
    }
    if (kind === "text" || (kind === "texts" && !Array.isArray(value))) return [[name, wellFormed(value, `\`${name}\``)]];
    if (!Array.isArray(value)) throw new TypeError(`\`${name}\` must be an array of strings`);
    return Array.from(value, (item) => [name, wellFormed(item, `an item of \`${name}\``)]);
  });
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

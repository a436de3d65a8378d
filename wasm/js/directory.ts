// The user's policy. The native command reads the files and the module reads its answer, so nothing here knows a format.

import { Gate } from "./gate.js";
import { nativeCommand } from "./native-command.js";
import { realpathSync } from "./node-builtins.js";
import { nodeFileSystem } from "./node-file-system.js";
import type { GateOptions } from "./options.js";
import { settingsOf, wellFormed } from "./options.js";

/** These go to the command line, so that the machine's policy bounds them as it does flags. */
const FLAGS = {
  allow: "allow",
  ask: "ask",
  deny: "deny",
  presets: "preset",
  trusted: "trusted",
  ignoreHazards: "ignore-hazard",
  analysis: "analysis",
  workspace: "workspace",
} as const;

/** What a host adds to the user's policy. */
export interface DirectoryOptions extends Pick<GateOptions, keyof typeof FLAGS | "grants" | "ownFiles" | "headless"> {
  /** A session whose stored grants hold too. */
  session?: string | undefined;
  /** The `shvet` command, of the same version as this package. The default is the one that npm installed with it. */
  program?: string | undefined;
}

/**
 * The gate that `shvet check` uses in `dir`, with the policy files, trust and stored grants as they are now. It throws if
 * any of them cannot be read. Its hazards assume uncommitted work, as those of every gate in JavaScript do.
 */
export function gateForDirectory(dir: string, options: DirectoryOptions = {}): Gate {
  const { session, program, grants, ownFiles, headless, ...additions } = options;
  const unknown = Object.keys(additions).find((name) => !Object.hasOwn(FLAGS, name));
  if (unknown !== undefined) throw new TypeError(`\`${unknown}\` is not an option of \`gateForDirectory\``);
  const cwd = realpathSync.native(wellFormed(dir, "the directory"));
  const flags = settingsOf(additions).map(([name, value]) => `--${FLAGS[name as keyof typeof FLAGS]}=${value}`);
  if (session !== undefined) flags.push(`--session=${wellFormed(session, "`session`")}`);
  const exported = exportPolicy(program ?? nativeCommand(), [`--cwd=${cwd}`, ...flags]);
  return new Gate({ exported, cwd, fs: nodeFileSystem, grants, ownFiles, headless });
}

function exportPolicy(program: string, flags: string[]): string {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const run = spawnSync(program, ["policy", "export", ...flags], { encoding: "utf8", maxBuffer: Infinity });
  if (!run.error && run.status === 0) return run.stdout;
  const cause = run.error?.message ?? (run.stderr.trim() || `${program} ended with ${run.signal ?? run.status}`);
  throw new Error(`cannot load shvet's policy: ${cause.replace(/^error: /, "")}`);
}

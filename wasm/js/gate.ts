import type { Decision, Verdict } from "./answers.js";
import { passable } from "./answers.js";
import type { FileSystem } from "./file-system.js";
import { Instance } from "./instance.js";
import type { GateOptions, Grant, Setting } from "./options.js";
import { checkFileSystem, settingsOf, wellFormed } from "./options.js";

export interface CheckOptions {
  /** The absolute directory that the command would run in. The default is the gate's, and `""` means unknown. */
  cwd?: string | undefined;
}

/** Judges shell commands under one policy. It executes nothing, and needs no closing. */
export class Gate {
  /** What a person should be told about the policy, such as a slip of typing in a rule. */
  readonly warnings: readonly string[];
  readonly #settings: Setting[];
  readonly #fs: FileSystem | undefined;
  readonly #defaultCwd: string;
  readonly #grants: Grant[];
  /** Absent after a trap, and while the view fails on the settings' own directories. */
  #instance: Instance | undefined;
  #isBusy = false;

  /** Throws if an option or a rule cannot be understood, and names it. */
  constructor({ fs, cwd, grants = [], ...options }: GateOptions = {}) {
    if (fs !== undefined) checkFileSystem(fs);
    this.#settings = settingsOf({ ...options, bsdTools: options.bsdTools ?? fs?.bsdTools });
    this.#fs = fs;
    this.#defaultCwd = wellFormed(cwd ?? options.workspace ?? "", "`cwd`");
    this.#grants = grants.map(({ rule, dir }) => grantOf(rule, dir));
    this.warnings = this.#start().call("warnings") as string[];
  }

  /** Judges `command` as if a shell were to run it. */
  check(command: string, options: CheckOptions = {}): Verdict {
    return this.#call("check", passable(command), this.#cwd(options)) as Verdict;
  }

  /** The decision that `check` gives, without the cost of spelling out all that it rests on. */
  decide(command: string, options: CheckOptions = {}): Decision {
    return this.#call("decide", passable(command), this.#cwd(options)) as Decision;
  }

  /** Keeps a grant for as long as this gate lives, such as for one session. */
  grant(rule: string, dir: string): void {
    const grant = grantOf(rule, dir);
    throwAny(this.#call("grant", rule, dir));
    this.#grants.push(grant);
  }

  /** The grants kept so far. */
  get grants(): readonly Grant[] {
    return [...this.#grants];
  }

  #cwd(options: CheckOptions): string {
    if (typeof options !== "object") throw new TypeError("the second argument must be an object, such as `{ cwd }`");
    const { cwd = this.#defaultCwd } = options;
    return wellFormed(cwd, "`cwd`");
  }

  #call(name: "check" | "decide" | "grant", first: string, second: string): unknown {
    if (this.#isBusy) throw new Error("a gate cannot be used from inside its own file-system callback");
    this.#isBusy = true;
    try {
      const instance = this.#instance ?? this.#start();
      return instance.call(name, first, second);
    } catch (error) {
      this.#instance = undefined;
      throw error;
    } finally {
      this.#isBusy = false;
    }
  }

  #start(): Instance {
    const instance = new Instance(this.#fs);
    for (const [name, value] of this.#settings) throwAny(instance.call("set", name, value));
    throwAny(instance.call("start"));
    for (const { rule, dir } of this.#grants) throwAny(instance.call("grant", rule, dir));
    // A deny rule whose links were not followed could miss its file. This instance may prove nothing about files, and
    // the next call starts afresh.
    if (instance.hasFailed) instance.fs = undefined;
    else this.#instance = instance;
    return instance;
  }
}

function grantOf(rule: string, dir: string): Grant {
  return Object.freeze({ rule: wellFormed(rule, "a grant's rule"), dir: wellFormed(dir, "a grant's directory") });
}

function throwAny(message: unknown): void {
  if (typeof message === "string") throw new Error(message);
}

// The JavaScript side of the interface in `src/lib.rs` and `src/host.rs`.

import type { FileKind, FileSystem } from "./file-system.js";
import { DENIED } from "./file-system.js";
import { Memory } from "./memory.js";
import { TapeReader } from "./tape.js";

type Call = "set" | "start" | "grant" | "check" | "decide" | "parse";

type Method = "kind" | "readLink" | "list" | "read";

type Exports = Record<Call, (first: number, second: number) => number> & {
  memory: WebAssembly.Memory;
  reserve(input: number, length: number): number;
};

const UNAVAILABLE_CODE = -1;
const DENIED_CODE = -2;
/** By their codes. */
const KINDS: readonly FileKind[] = ["missing", "file", "directory", "symlink", "other"];
const MOST_BYTES_A_UNIT = 3;
const PATH_SLOTS = 256;
const NOTHING = new Uint8Array();

const encoder = new TextEncoder();

let compiled: WebAssembly.Module | undefined;

/** Hands over the compiled `shvet/shvet.wasm`. Only users of `shvet/bare` need to, and before anything else. */
export function init(module: WebAssembly.Module): void {
  compiled = module;
}

/** One instance of the module, with a memory of its own. After `call` throws, it must not be used again. */
export class Instance {
  /** Without one, every look at a file fails. */
  fs: FileSystem | undefined;
  /** Whether `fs` has thrown or given an answer of the wrong type. */
  hasFailed = false;

  readonly #exports: Exports;
  readonly #memory: Memory;
  readonly #tape: TapeReader;
  readonly #inputs: [Uint8Array, Uint8Array] = [NOTHING, NOTHING];
  /** The second text as it stands in the module, which is mostly the same directory, and its length there. */
  #second = "";
  #secondLength = 0;
  /** By their slots. */
  readonly #paths = Array<string>(PATH_SLOTS).fill("");
  #reply: Uint8Array | string = "";

  constructor(view?: FileSystem) {
    if (!compiled) throw new Error("`shvet/bare` needs a call to `init` first");
    this.fs = view;
    const look = (method: Method) => (slot: number, address: number, length: number) =>
      this.#look(method, slot, address, length);
    const imports = {
      kind: look("kind"),
      read_link: look("readLink"),
      list: look("list"),
      read: look("read"),
      take_reply: (_: number, address: number, room: number) => this.#handOver(this.#memory.run(address, room)),
    };
    this.#exports = new WebAssembly.Instance(compiled, { fs: imports }).exports as Exports;
    this.#memory = new Memory(this.#exports.memory);
    this.#tape = new TapeReader(this.#memory);
  }

  /** Calls an export on two texts, and returns its answer. */
  call(name: Call, first = "", second = ""): unknown {
    if (second !== this.#second) [this.#second, this.#secondLength] = [second, this.#write(1, second)];
    return this.#tape.read(this.#exports[name](this.#write(0, first), this.#secondLength) >>> 0);
  }

  /** Returns the length of the text in the module. */
  #write(input: 0 | 1, text: string): number {
    const room = MOST_BYTES_A_UNIT * text.length + 1;
    if (this.#inputs[input].length < room) {
      this.#inputs[input] = this.#memory.run(this.#exports.reserve(input, room), room);
    }
    return encoder.encodeInto(text, this.#inputs[input]).written;
  }

  /** Returns a bound on the length of the reply. */
  #hold(reply: Uint8Array | string): number {
    this.#reply = reply;
    return typeof reply === "string" ? MOST_BYTES_A_UNIT * reply.length : reply.length;
  }

  #handOver(room: Uint8Array): number {
    const reply = this.#reply;
    this.#reply = "";
    if (typeof reply === "string") return encoder.encodeInto(reply, room).written;
    room.set(reply);
    return reply.length;
  }

  /** No exception may pass through the module, which would be left in mid-step. */
  #look(method: Method, slot: number, address: number, length: number): number {
    if (address !== 0) this.#paths[slot] = this.#memory.text(address, length);
    const { fs } = this;
    if (!fs) return UNAVAILABLE_CODE;
    try {
      const path = this.#paths[slot]!;
      if (method === "kind") {
        const kind = fs.kind(path);
        return kind === DENIED ? DENIED_CODE : kindCode(kind);
      }
      const answer = fs[method](path);
      return answer === DENIED ? DENIED_CODE : this.#hold(REPLIES[method](answer as never));
    } catch {
      this.hasFailed = true;
      return UNAVAILABLE_CODE;
    }
  }
}

const REPLIES = { readLink: linkText, list: listText, read: fileContents };

function kindCode(kind: FileKind): number {
  const code = KINDS.indexOf(kind);
  if (code < 0) throw new TypeError("not a kind of file");
  return code;
}

function linkText(target: string): string {
  if (typeof target !== "string" || target === "" || !target.isWellFormed()) throw new TypeError("not the target of a link");
  return target;
}

function listText(entries: Iterable<readonly [string, FileKind]>): string {
  if (typeof entries !== "object") throw new TypeError("not a list of entries");
  let text = "";
  for (const [name, kind] of entries) {
    if (typeof name !== "string" || name === "" || name === "." || name === ".." || name.includes("/")) {
      throw new TypeError("not a file's name");
    }
    // Encoding turns a lone surrogate into U+FFFD, which is what the gate expects of a name that is not UTF-8.
    text += `${kindCode(kind)}${name}/`;
  }
  return text;
}

function fileContents(contents: Uint8Array | string): Uint8Array | string {
  if (typeof contents === "string") return contents;
  if (!ArrayBuffer.isView(contents)) throw new TypeError("not the contents of a file");
  return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
}

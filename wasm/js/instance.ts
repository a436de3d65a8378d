// The JavaScript side of `src/gate`.

import type { FileKind, FileSystem } from "./file-system.js";
import { DENIED } from "./file-system.js";
import { Input, MOST_BYTES_A_UNIT, encoder } from "./input.js";
import { Memory } from "./memory.js";
import type { Call, Exports } from "./module.js";
import { instantiate } from "./module.js";
import { TapeReader } from "./tape.js";

type Method = "kind" | "readLink" | "list" | "read" | "isOwned" | "isMountPoint";

const UNAVAILABLE_CODE = -1;
const DENIED_CODE = -2;
/** By their codes. */
const KINDS: readonly FileKind[] = ["missing", "file", "directory", "symlink", "other"];
const PATH_SLOTS = 256;

/** One instance of the module, with a memory of its own. After `call` throws, it must not be used again. */
export class Instance {
  /** Without one, every look at a file fails. */
  fs: FileSystem | undefined;
  /** Whether `fs` has thrown or given an answer of the wrong type. */
  hasFailed = false;

  readonly #exports: Exports;
  readonly #memory: Memory;
  readonly #tape: TapeReader;
  readonly #inputs: [Input, Input];
  /** The second text as it stands in the module, which is mostly the same directory, and its length there. */
  #second = "";
  #secondLength = 0;
  /** By their slots. */
  readonly #paths = Array<string>(PATH_SLOTS).fill("");
  #reply: Uint8Array | string = "";

  constructor(view?: FileSystem) {
    this.fs = view;
    const look = (method: Method) => (slot: number, address: number, length: number) =>
      this.#look(method, slot, address, length);
    this.#exports = instantiate({
      kind: look("kind"),
      read_link: look("readLink"),
      list: look("list"),
      read: look("read"),
      is_owned: look("isOwned"),
      is_mount_point: look("isMountPoint"),
      take_reply: (_: number, address: number, room: number) => this.#handOver(this.#memory.run(address, room)),
    });
    this.#memory = new Memory(this.#exports.memory);
    this.#inputs = [new Input(this.#exports, this.#memory, 0), new Input(this.#exports, this.#memory, 1)];
    this.#tape = new TapeReader(this.#memory);
  }

  /** Calls an export on two texts, and returns its answer. */
  call(name: Call, first = "", second = ""): unknown {
    if (second !== this.#second) [this.#second, this.#secondLength] = [second, this.#inputs[1].write(second)];
    return this.#tape.read(this.#exports[name](this.#inputs[0].write(first), this.#secondLength) >>> 0);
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
      if (method === "isOwned") return fs.isOwned ? truthCode(fs.isOwned(path)) : 0;
      if (method === "isMountPoint") return fs.isMountPoint ? truthCode(fs.isMountPoint(path)) : 1;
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

function truthCode(answer: boolean | typeof DENIED): number {
  if (answer === DENIED) return DENIED_CODE;
  if (typeof answer !== "boolean") throw new TypeError("not true or false");
  return Number(answer);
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

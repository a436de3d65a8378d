// The JavaScript side of `src/tape.rs`, which gives the format. It knows nothing of any answer's shape.

import type { Memory } from "./memory.js";

const TEXT = 0;
const LIST = 1;
const OBJECT = 2;
const NUMBER = 3;
const BOOLEAN = 4;
const TAG_BITS = 3;
const KEY_LENGTH_BITS = 5;

export class TapeReader {
  readonly #memory: Memory;
  /** By their tokens. */
  readonly #keys = new Map<number, string>();
  #words: Int32Array = new Int32Array();
  #next = 0;
  /** All the texts are decoded in one call, and then cut apart. */
  #text = "";
  /** The same as UTF-8, unless it is ASCII. */
  #bytes: Uint8Array | undefined;
  /** Where the last text ended, in code units and in bytes. */
  #unit = 0;
  #byte = 0;

  constructor(memory: Memory) {
    this.#memory = memory;
  }

  /** The value on the tape that the `Output` at `address` points to. */
  read(address: number): unknown {
    const words = (this.#words = this.#memory.words());
    const output = address >>> 2;
    const start = words[output + 1]! >>> 0;
    const length = words[output + 2]!;
    this.#next = words[output]! >>> 2;
    this.#text = this.#memory.text(start, length);
    this.#bytes = this.#text.length === length ? undefined : this.#memory.bytes().subarray(start, start + length);
    this.#unit = this.#byte = 0;
    return this.#value();
  }

  #value(): unknown {
    const token = this.#words[this.#next++]!;
    const number = token >> TAG_BITS;
    switch (token & ((1 << TAG_BITS) - 1)) {
      case TEXT: {
        const start = this.#unit;
        this.#unit = this.#bytes ? this.#unitsUpTo(number, this.#bytes) : number;
        return this.#text.slice(start, this.#unit);
      }
      case LIST: {
        // oxlint-disable-next-line unicorn/no-new-array -- a list that grows by `push` takes room for 17 items
        const list = new Array<unknown>(number);
        for (let index = 0; index < number; index++) list[index] = this.#value();
        return list;
      }
      case OBJECT: {
        const object: Record<string, unknown> = {};
        for (let left = number; left > 0; left--) object[this.#key()] = this.#value();
        return object;
      }
      case NUMBER:
        return number;
      case BOOLEAN:
        return number === 1;
      default:
        return null;
    }
  }

  #key(): string {
    const token = this.#words[this.#next++]!;
    let key = this.#keys.get(token);
    if (key === undefined) {
      key = this.#memory.text(token >> KEY_LENGTH_BITS, token & ((1 << KEY_LENGTH_BITS) - 1));
      this.#keys.set(token, key);
    }
    return key;
  }

  #unitsUpTo(end: number, bytes: Uint8Array): number {
    let units = this.#unit;
    for (let at = this.#byte; at < end; at++) {
      // A character's first byte counts, and twice if it takes four.
      const byte = bytes[at]!;
      units += byte >= 0xf0 ? 2 : (byte & 0xc0) === 0x80 ? 0 : 1;
    }
    this.#byte = end;
    return units;
  }
}

// The JavaScript side of `src/gate/tape.rs`, which gives the format. It knows nothing of any answer's shape.

import type { Memory } from "./memory.js";

const TEXT = 0;
const LIST = 1;
const OBJECT = 2;
const NUMBER = 3;
const BOOLEAN = 4;
const TAG_BITS = 3;
const TAG_MASK = 7;
const KEY_LENGTH_BITS = 5;
const KEY_LENGTH_MASK = 31;

export class TapeReader {
  private readonly memory: Memory;
  /** By their tokens. */
  private readonly keys = new Map<number, string>();
  private words: Int32Array = new Int32Array();
  private next = 0;
  /** All the texts are decoded in one call, and then cut apart. */
  private text = "";
  /** The same as UTF-8, unless it is ASCII. */
  private bytes: Uint8Array | undefined;
  /** Where the last text ended, in code units and in bytes. */
  private unit = 0;
  private byte = 0;

  constructor(memory: Memory) {
    this.memory = memory;
  }

  /** The value on the tape that the `Output` at `address` points to. */
  read(address: number): unknown {
    const words = (this.words = this.memory.words());
    const output = address >>> 2;
    const start = words[output + 1]!;
    const length = words[output + 2]!;
    this.next = words[output]! >>> 2;
    this.text = this.memory.text(start, length);
    this.bytes = this.text.length === length ? undefined : this.memory.run(start, length);
    this.unit = this.byte = 0;
    return this.value();
  }

  /** Small enough to be inlined in the loops of `list` and `object`, where a branch on the tag is easier to predict. */
  private value(): unknown {
    const token = this.words[this.next++]!;
    const tag = token & TAG_MASK;
    const number = token >> TAG_BITS;
    if (tag === TEXT) return this.textUpTo(number);
    if (tag === LIST) return number === 0 ? [] : this.list(number);
    if (tag === OBJECT) return this.object(number);
    return tag === NUMBER ? number : tag === BOOLEAN ? number === 1 : null;
  }

  private list(length: number): unknown[] {
    // oxlint-disable-next-line unicorn/no-new-array -- a list that grows by `push` takes room for 17 items
    const list = new Array<unknown>(length);
    for (let index = 0; index < length; index++) list[index] = this.value();
    return list;
  }

  private object(size: number): Record<string, unknown> {
    const object: Record<string, unknown> = {};
    for (let left = size; left > 0; left--) {
      const token = this.words[this.next++]!;
      object[this.keys.get(token) ?? this.newKey(token)] = this.value();
    }
    return object;
  }

  private newKey(token: number): string {
    const key = this.memory.text(token >> KEY_LENGTH_BITS, token & KEY_LENGTH_MASK);
    this.keys.set(token, key);
    return key;
  }

  private textUpTo(end: number): string {
    const start = this.unit;
    this.unit = this.bytes === undefined ? end : this.unitsUpTo(end, this.bytes);
    return this.text.slice(start, this.unit);
  }

  private unitsUpTo(end: number, bytes: Uint8Array): number {
    let units = this.unit;
    for (let at = this.byte; at < end; at++) {
      // A character's first byte counts, and twice if it takes four.
      const byte = bytes[at]!;
      units += byte >= 0xf0 ? 2 : (byte & 0xc0) === 0x80 ? 0 : 1;
    }
    this.byte = end;
    return units;
  }
}

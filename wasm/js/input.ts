import type { Memory } from "./memory.js";
import type { Exports } from "./module.js";

/** UTF-8 takes no more for one code unit of a string. */
export const MOST_BYTES_A_UNIT = 3;

export const encoder = new TextEncoder();

/** The place in an instance where the first (0) or second (1) text of a call goes. */
export class Input {
  /** Where the last text starts. */
  address = 0;
  readonly #reserve: (length: number) => Uint8Array;
  #room: Uint8Array = new Uint8Array();

  constructor(exports: Exports, memory: Memory, input: 0 | 1) {
    this.#reserve = (length) => memory.run((this.address = exports.reserve(input, length)), length);
  }

  /** Returns the length of the text in the module. */
  write(text: string): number {
    const bound = MOST_BYTES_A_UNIT * text.length + 1;
    if (this.#room.length < bound) this.#room = this.#reserve(bound);
    return encoder.encodeInto(text, this.#room).written;
  }
}

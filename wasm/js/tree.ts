// The JavaScript side of `src/tree.rs`, which gives the format.

import type { Parsed, Span, SyntaxNode } from "./answers.js";
import { Input } from "./input.js";
import { Memory } from "./memory.js";
import type { Exports } from "./module.js";

const KIND = 0;
const OP = 2;
const REASON = 4;
const FLAG = 6;
const SPAN = 8;
const TEXT = 10;
const CHILDREN = 12;
const RECORD_WORDS = 13;
const NAME_LENGTH_BITS = 6;

/** Parses in one instance. After `parse` throws, it must not be used again. */
export class TreeReader {
  private readonly exports: Exports;
  private readonly memory: Memory;
  private readonly input: Input;
  /** By their addresses and lengths. */
  private readonly names = new Map<number, string>();
  private words: Int32Array = new Int32Array();
  private next = 0;
  /** The command if it is ASCII, so that its bytes are its code units, and otherwise empty. */
  private ascii = "";

  constructor(exports: Exports) {
    this.exports = exports;
    this.memory = new Memory(exports.memory);
    this.input = new Input(exports, this.memory, 0);
  }

  parse(command: string): Parsed {
    const length = this.input.write(command);
    const start = this.exports.parse(length) >>> 2;
    const words = (this.words = this.memory.words());
    this.ascii = length === command.length ? command : "";
    this.next = start + 2;
    return { ast: this.node(), opaque: words[start]!, commands: words[start + 1]! };
  }

  private node(): SyntaxNode {
    const { words, next: at } = this;
    this.next += RECORD_WORDS;
    const kind = this.name(at + KIND);
    const span: Span = [words[at + SPAN]!, words[at + SPAN + 1]!];
    const text = words[at + TEXT] === 0 ? undefined : this.text(at + TEXT);
    const children = words[at + CHILDREN] === 0 ? undefined : this.children(words[at + CHILDREN]!);

    // Most nodes have one of two shapes, and an object is far quicker to make whole than to extend.
    if ((words[at + OP]! | words[at + REASON]! | words[at + FLAG]!) === 0) {
      if (text !== undefined && children === undefined) return { kind, span, text };
      if (text === undefined && children !== undefined) return { kind, span, children };
    }
    const node = { kind } as SyntaxNode;
    if (words[at + OP] !== 0) node.op = this.name(at + OP);
    if (words[at + REASON] !== 0) node.reason = this.name(at + REASON);
    if (words[at + FLAG] !== 0) node[this.name(at + FLAG) as "quoted" | "append" | "writes" | "fallthrough"] = true;
    node.span = span;
    if (text !== undefined) node.text = text;
    if (children !== undefined) node.children = children;
    return node;
  }

  private children(length: number): SyntaxNode[] {
    // oxlint-disable-next-line unicorn/no-new-array -- a list that grows by `push` takes room for 17 items
    const children = new Array<SyntaxNode>(length);
    for (let index = 0; index < length; index++) children[index] = this.node();
    return children;
  }

  private name(at: number): string {
    const key = (this.words[at]! << NAME_LENGTH_BITS) | this.words[at + 1]!;
    let name = this.names.get(key);
    if (name === undefined) this.names.set(key, (name = this.text(at)));
    return name;
  }

  private text(at: number): string {
    const address = this.words[at]!;
    const length = this.words[at + 1]!;
    const start = address - this.input.address;
    const isInCommand = start >= 0 && start + length <= this.ascii.length;
    return isInCommand ? this.ascii.slice(start, start + length) : this.memory.text(address, length);
  }
}

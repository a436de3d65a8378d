import type { Parsed } from "./answers.js";
import { passable } from "./answers.js";
import { Instance } from "./instance.js";

let parser: Instance | undefined;

/** Parses a command. What the parser cannot follow, a syntax error included, becomes an `opaque` node. */
export function parse(command: string): Parsed {
  const text = passable(command);
  try {
    return (parser ??= new Instance()).call("parse", text) as Parsed;
  } catch (error) {
    parser = undefined;
    throw error;
  }
}

import type { Parsed } from "./answers.js";
import { passable } from "./answers.js";
import type { Imports } from "./module.js";
import { instantiate } from "./module.js";
import { TreeReader } from "./tree.js";

const never = () => -1;

/** The parser looks at no file. */
const IMPORTS: Imports = {
  kind: never,
  read_link: never,
  list: never,
  read: never,
  is_owned: never,
  is_mount_point: never,
  take_reply: never,
};

let reader: TreeReader | undefined;

/** Parses a command. What the parser cannot follow, a syntax error included, becomes an `opaque` node. */
export function parse(command: string): Parsed {
  const text = passable(command);
  try {
    return (reader ??= new TreeReader(instantiate(IMPORTS))).parse(text);
  } catch (error) {
    reader = undefined;
    throw error;
  }
}

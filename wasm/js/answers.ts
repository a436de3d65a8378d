// Types for the answers that the core writes. The command line prints the same with `check --json` and `parse --json`.

export type Decision = "allow" | "ask" | "deny";

/** A start and an end in the command, counted in bytes of UTF-8. `locate` turns it into string indices. */
export type Span = [start: number, end: number];

/** The answer to one check. */
export interface Verdict {
  decision: Decision;
  /** Whether the analysis could not see all that the command runs or writes. No rule or grant allows such a command. */
  opaque: boolean;
  /** Whether it is an ask that must reach a person even where prompts are off: a hazard, an ask rule, a secret. */
  needs_person: boolean;
  /** The weightiest first. For an allow, what allows each segment. */
  reasons: Reason[];
  /** The simple commands, in source order. */
  segments: Segment[];
  /** Further commands that may run: those that a segment launches, and a segment as dash or zsh reads it. */
  readings?: Segment[];
  /** Absolute paths. */
  reads: string[];
  /** Absolute paths. */
  writes: string[];
  /** The grants that, all kept, would allow the command. An ask with none can only be approved once. */
  grants: Offer[];
}

export interface Reason {
  /** A stable name, such as `secret-file`. */
  code: string;
  /** One sentence. It quotes the command, so show it as text. */
  message: string;
  span: Span;
}

/** One simple command. */
export interface Segment {
  /** What a rule must name. */
  text: string;
  /** The program and its arguments, unquoted and without wrappers or assignments. */
  words: string[];
  /** Set if some word is a glob or has a value that is not known. */
  inexact?: true;
}

/** A grant on offer. Pass `exact` or `prefix`, with `dir`, to `Gate.grant`. */
export interface Offer {
  exact: string;
  prefix: string | null;
  dir: string;
}

/** The answer of `parse`. */
export interface Parsed {
  ast: SyntaxNode;
  /** The number of `opaque` nodes. */
  opaque: number;
  /** The number of simple commands that have a word. */
  commands: number;
}

export interface SyntaxNode {
  /** Such as `pipeline`, `simple` or `literal`. What the parser cannot follow is `opaque`. */
  kind: string;
  span: Span;
  /** The operator of a redirect or a parameter operation. */
  op?: string;
  /** Why the node is `opaque` or `divergent`. */
  reason?: string;
  text?: string;
  quoted?: true;
  append?: true;
  writes?: true;
  fallthrough?: true;
  children?: SyntaxNode[];
}

/** The string indices of a span of `command`, as `command.slice` takes them. */
export function locate(command: string, [start, end]: Span): [start: number, end: number] {
  const bytes = new TextEncoder().encode(passable(command));
  const index = (offset: number) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(0, offset)).length;
  return [index(start), index(end)];
}

/** Twice the core's limit, so a command that is cut here is still denied as too long. */
const MOST_CODE_UNITS = 2 << 20;

/**
 * The command as the core gets it. No shell can be given a lone surrogate, and hosts mend one in different ways. A NUL
 * in its place makes the command opaque, and leaves the rest for deny rules to see.
 */
export function passable(command: string): string {
  if (typeof command !== "string") throw new TypeError("the command must be a string");
  const kept = command.slice(0, MOST_CODE_UNITS);
  return kept.isWellFormed() ? kept : kept.replace(/\p{Surrogate}/gu, "\0");
}

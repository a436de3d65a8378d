// What every entry point exports, those of the parser alone too.

export type { Parsed, Span, SyntaxNode } from "./answers.js";
export { locate } from "./answers.js";
export { parse } from "./parse.js";

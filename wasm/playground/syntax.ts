// The syntax tree.

import type { Parsed, SyntaxNode } from "../js/bare.js";
import { MOST_ROWS, byId, element, fill, more } from "./dom.js";
import { reveal } from "./layout.js";

export function showSyntax(parsed: Parsed | undefined): void {
  const box = byId("ast");
  fill(byId("counts"), parsed ? [`simple commands: ${parsed.commands}, opaque nodes: ${parsed.opaque}`] : []);
  fill(box, parsed ? [item(parsed.ast)] : []);
  const opaque = box.querySelector(".opaque");
  if (opaque) reveal(box, opaque);
}

function item({ kind, span, text, children, op, reason, ...flags }: SyntaxNode): HTMLElement {
  const details = [op ?? reason ?? [], Object.keys(flags), span.join("..")].flat();
  return element("li", [
    element("span", [kind], reason ? kind : ""),
    ...(text === undefined ? [] : [element("q", [text.replaceAll("\n", "\\n")])]),
    element("small", [details.join(" ")]),
    ...(children ? [element("ul", items(children))] : []),
  ]);
}

/** A long list is cut short, but not of the next node that holds an opaque one. */
function items(nodes: readonly SyntaxNode[]): HTMLElement[] {
  const [first, rest] = [nodes.slice(0, MOST_ROWS).map(item), nodes.slice(MOST_ROWS)];
  const at = rest.findIndex(holdsOpaque);
  if (at < 0) return [...first, ...more("li", rest.length)];
  return [...first, ...more("li", at), item(rest[at]), ...more("li", rest.length - at - 1)];
}

function holdsOpaque({ kind, children = [] }: SyntaxNode): boolean {
  return kind === "opaque" || children.some(holdsOpaque);
}

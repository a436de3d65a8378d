import type { Reason, Span, SyntaxNode } from "../js/bare.js";
import { locate } from "../js/bare.js";
import type { Content } from "./dom.js";
import { element } from "./dom.js";

/** The command with a box around each outermost simple command, and each reason's span marked and numbered. */
export function highlight(command: string, root: SyntaxNode, reasons: readonly Reason[]): Content[] {
  const marks = reasons.map(({ span }) => locate(command, span));
  const edges = [...new Set(marks.flat())].toSorted((a, b) => a - b);

  /** What follows the text up to `at`: a mark for a span with no text, such as a missing command's, and the numbers. */
  function endings(at: number): HTMLElement[] {
    const numbers = marks.flatMap(([, end], index) => (end === at ? [index + 1] : []));
    const isGap = marks.some(([start, end]) => start === at && end === at);
    return [...(isGap ? [element("mark")] : []), ...(numbers.length > 0 ? [superscript(numbers)] : [])];
  }

  function marked(start: number, end: number): Content[] {
    if (start === end) return [];
    const cuts = [start, ...edges.filter((cut) => cut > start && cut < end), end];
    return cuts.slice(1).flatMap((to, index) => {
      const from = cuts[index];
      const text = command.slice(from, to);
      const isMarked = marks.some((mark) => mark[0] <= from && to <= mark[1]);
      return [isMarked ? element("mark", [text]) : text, ...endings(to)];
    });
  }

  const pieces: Content[] = endings(0);
  let done = 0;
  for (const [start, end] of simpleCommands(root).map((span) => locate(command, span))) {
    if (start < done) continue;
    pieces.push(...marked(done, start), element("span", marked(start, end), "segment"));
    done = end;
  }
  return [...pieces, ...marked(done, command.length)];
}

function simpleCommands(node: SyntaxNode): Span[] {
  return node.kind === "simple" ? [node.span] : (node.children ?? []).flatMap(simpleCommands);
}

/** The style sheet shows the numbers, so that they are not copied with the command. */
function superscript(numbers: readonly number[]): HTMLElement {
  const made = element("sup");
  made.dataset.number = numbers.join(",");
  return made;
}

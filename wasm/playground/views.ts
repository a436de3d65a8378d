// Each part of the page that shows an answer.

import type { Grant, Parsed, SyntaxNode, Verdict } from "../js/bare.js";
import { button, byId, element, fill } from "./dom.js";
import { highlight } from "./highlight.js";
import { FILES, HOME } from "./sample.js";

function short(path: string): string {
  return `${path}/`.startsWith(`${HOME}/`) ? `~${path.slice(HOME.length)}` : path;
}

function summary({ decision, opaque, needs_person, grants, segments }: Verdict): string {
  if (decision === "allow") return segments.length > 0 ? "It would run without a prompt." : "There is no program to run.";
  if (decision === "deny") return "It would not run.";
  if (needs_person) return "A person must see it, even where prompts are off.";
  if (opaque) return "Not all that it does can be seen, so it asks every time.";
  return grants.length > 0 ? "It needs approval, which a grant can remember." : "It needs approval every time.";
}

function showHeadline(label: string, sentence: string): void {
  byId("verdict").dataset.decision = label;
  fill(byId("decision"), [label]);
  fill(byId("summary"), [sentence]);
  byId("explanation").hidden = label === "error";
}

export function showError(message: string): void {
  showHeadline("error", message);
}

export function showVerdict(command: string, { ast }: Parsed, verdict: Verdict, keep: (grant: Grant) => void): void {
  showHeadline(verdict.decision, summary(verdict));
  byId("highlighted").hidden = command === "";
  fill(byId("highlighted"), highlight(command, ast, verdict.reasons));
  fill(
    byId("reasons"),
    verdict.reasons.map(({ code, message }) => element("li", [...prose(message), " ", element("code", [code], "code")])),
  );

  const offers = verdict.grants.map(({ exact, prefix, dir }) => {
    const rules = prefix === null ? [exact] : [exact, prefix];
    const buttons = rules.map((rule) => button(rule, () => keep({ rule, dir }), `Keep ${rule}`));
    return element("li", [...buttons, element("small", [`in ${short(dir)}`])]);
  });
  byId("offered").hidden = offers.length === 0;
  fill(byId("offers"), offers);

  const facts = Object.entries({
    "Segments": verdict.segments.map(({ text }) => text),
    "May also run": (verdict.readings ?? []).map(({ text }) => text),
    "Reads": verdict.reads.map(short),
    "Writes": verdict.writes.map(short),
  }).filter(([, lines]) => lines.length > 0);
  fill(
    byId("facts"),
    facts.flatMap(([name, lines]) => [element("dt", [name]), element("dd", lines.map((line) => element("code", [line])))]),
  );
}

/** Sets what stands in backticks as code. The backticks stay, since a command may hold some of its own. */
function prose(message: string): HTMLElement[] {
  return message.split(/(`[^`]*`)/).map((piece, index) => element(index % 2 === 1 ? "code" : "span", [piece]));
}

export function showGrants(grants: readonly Grant[], revoke: (grant: Grant) => void): void {
  const row = (grant: Grant) =>
    element("li", [
      element("code", [grant.rule]),
      element("small", [`in ${short(grant.dir)}`]),
      button("Revoke", () => revoke(grant), `Revoke ${grant.rule}`),
    ]);
  byId("kept").hidden = grants.length === 0;
  fill(byId("grants"), grants.map(row));
}

export function showSyntax(parsed: Parsed | undefined): void {
  fill(byId("counts"), parsed ? [`simple commands: ${parsed.commands}, opaque nodes: ${parsed.opaque}`] : []);
  fill(byId("ast"), parsed ? [syntaxItem(parsed.ast)] : []);
}

function syntaxItem({ kind, span, text, children, op, reason, ...flags }: SyntaxNode): HTMLElement {
  const details = [op ?? reason ?? [], Object.keys(flags), span.join("..")].flat();
  return element("li", [
    element("span", [kind], reason ? kind : ""),
    ...(text === undefined ? [] : [element("q", [text.replaceAll("\n", "\\n")])]),
    element("small", [details.join(" ")]),
    ...(children ? [element("ul", children.map(syntaxItem))] : []),
  ]);
}

export function showFiles(): void {
  fill(byId("files"), fileItems(HOME));
}

function fileItems(directory: string): HTMLElement[] {
  return [...FILES.list(directory)].map(([name, kind]) => {
    const path = `${directory}/${name}`;
    if (kind === "directory") return element("li", [`${name}/`, element("ul", fileItems(path))]);
    return element("li", kind === "symlink" ? [name, element("small", [`→ ${FILES.readLink(path)}`])] : [name]);
  });
}

// Each part of the page that shows an answer.

import type { Grant, Parsed, Verdict } from "../js/bare.js";
import { MOST_ROWS, button, byId, element, fill, rows } from "./dom.js";
import { highlight } from "./highlight.js";
import { FILES, HOME } from "./sample.js";

function short(path: string): string {
  return `${path}/`.startsWith(`${HOME}/`) ? `~${path.slice(HOME.length)}` : path;
}

function summary({ decision, opaque, needs_person, grants, segments }: Verdict): string {
  if (decision === "allow") return segments.length > 0 ? "It would run without a prompt." : "There is no program to run.";
  if (decision === "deny") return "It would not run.";
  if (needs_person) return "It stops even where prompts are off, and no grant or preset allows it.";
  if (opaque) return "Not all that it does can be seen, so it asks every time.";
  return grants.length > 0 ? "It needs approval, which a grant can remember." : "It needs approval every time.";
}

function showHeadline(label: string, sentence: string, needsPerson = false): void {
  byId("verdict").dataset.decision = label;
  fill(byId("decision"), [label]);
  byId("person").hidden = !needsPerson;
  fill(byId("summary"), [sentence]);
  byId("explanation").hidden = label === "error";
}

export function showError(message: string): void {
  showHeadline("error", message);
}

export function showVerdict(command: string, { ast, opaque }: Parsed, verdict: Verdict, keep: (grant: Grant) => void): void {
  const syntaxNote = opaque > 0 ? " Part of its syntax is broken or unknown." : "";
  showHeadline(verdict.decision, summary(verdict) + syntaxNote, verdict.needs_person);
  byId("highlighted").hidden = command === "";
  fill(byId("highlighted"), highlight(command, ast, verdict.reasons.slice(0, MOST_ROWS)));
  fill(
    byId("reasons"),
    rows("li", verdict.reasons, ({ code, message }) => [...prose(message), " ", element("code", [code], "code")]),
  );

  const offers = rows("li", verdict.grants, ({ exact, prefix, dir }) => {
    const rules = prefix === null ? [exact] : [exact, prefix];
    const buttons = rules.map((rule) => button(rule, () => keep({ rule, dir }), `Keep ${rule}`));
    return [...buttons, element("small", [`in ${short(dir)}`])];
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
    facts.flatMap(([name, lines]) => [element("dt", [name]), element("dd", rows("code", lines, (line) => [line]))]),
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

// What the visitor has chosen, in the form and in the link.

import type { Grant } from "../js/bare.js";
import { byId } from "./dom.js";

export interface State {
  command: string;
  allow: string;
  ask: string;
  deny: string;
  presets: string[];
  analysis: string;
  grants: Grant[];
}

export const BLANK: State = { command: "", allow: "", ask: "", deny: "", presets: [], analysis: "conservative", grants: [] };

const TEXTS = ["command", "allow", "ask", "deny"] as const;

function choices(name: string): HTMLInputElement[] {
  return [...document.querySelectorAll<HTMLInputElement>(`input[name=${name}]`)];
}

function chosen(name: string): string[] {
  return choices(name).filter((input) => input.checked).map((input) => input.value);
}

export function readForm(grants: Grant[]): State {
  const state = { ...BLANK, presets: chosen("preset"), analysis: chosen("analysis")[0] ?? BLANK.analysis, grants };
  for (const name of TEXTS) state[name] = byId<HTMLTextAreaElement>(name).value;
  return state;
}

export function writeForm(state: State): void {
  for (const name of TEXTS) byId<HTMLTextAreaElement>(name).value = state[name];
  for (const input of choices("preset")) input.checked = state.presets.includes(input.value);
  for (const input of choices("analysis")) input.checked = state.analysis === input.value;
}

/** The state goes in the fragment, which a browser never sends to a server. */
export function toFragment(state: State): string {
  const fields = new URLSearchParams({ command: state.command });
  for (const name of [...TEXTS, "analysis"] as const) if (state[name] !== BLANK[name]) fields.set(name, state[name]);
  for (const preset of state.presets) fields.append("preset", preset);
  for (const { rule, dir } of state.grants) {
    fields.append("grant", rule);
    fields.append("dir", dir);
  }
  return `#${fields}`;
}

export function fromFragment(fragment: string): State | undefined {
  const fields = new URLSearchParams(fragment.slice(1));
  if (!fields.has("command")) return undefined;
  const grants = fields.getAll("grant").map((rule, index) => ({ rule, dir: fields.getAll("dir")[index] ?? "" }));
  const state = { ...BLANK, presets: fields.getAll("preset"), grants };
  for (const name of TEXTS) state[name] = fields.get(name) ?? "";
  if (fields.get("analysis") === "deep") state.analysis = "deep";
  return state;
}

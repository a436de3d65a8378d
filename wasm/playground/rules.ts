// The three fields of rules, and what is said beside each.

import { Gate } from "../js/bare.js";
import { byId, fill } from "./dom.js";
import { HOME, WORKSPACE } from "./sample.js";
import type { State } from "./state.js";

const TIERS = ["allow", "ask", "deny"] as const;

type Tier = (typeof TIERS)[number];

export function rules(text: string): string[] {
  return text.split("\n").map((line) => line.trim()).filter((line) => line !== "");
}

/** A gate of one field's rules alone, so that what it says belongs to that field. */
function review(tier: Tier, text: string): { isBad: boolean; notes: readonly string[] } {
  if (text === "") return { isBad: false, notes: [] };
  try {
    return { isBad: false, notes: new Gate({ workspace: WORKSPACE, home: HOME, [tier]: rules(text) }).warnings };
  } catch (error) {
    return { isBad: true, notes: [(error as Error).message] };
  }
}

export function showRuleNotes(state: State): void {
  for (const tier of TIERS) {
    const { isBad, notes } = review(tier, state[tier]);
    byId(tier).ariaInvalid = String(isBad);
    fill(byId(`${tier}-notes`), notes.length > 0 ? [notes.join("\n")] : []);
  }
}

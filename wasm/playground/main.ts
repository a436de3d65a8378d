import moduleBytes from "../dist/shvet.wasm";
import type { GateOptions, Grant } from "../js/bare.js";
import { Gate, init, parse } from "../js/bare.js";
import { button, byId, fill } from "./dom.js";
import { EXAMPLES, FILES, HOME, WORKSPACE } from "./sample.js";
import type { State } from "./state.js";
import { BLANK, fromFragment, readForm, toFragment, writeForm } from "./state.js";
import { showError, showFiles, showGrants, showSyntax, showVerdict } from "./views.js";

/** The gate takes far more, but the page could not draw the tree at each keystroke. */
const MOST_CHARACTERS = 10_000;

/** Browsers refuse changes of the address that come too fast. */
const ADDRESS_DELAY_MS = 200;

let grants: Grant[] = [];
let addressTimer: number | undefined;

function rules(text: string): string[] {
  return text.split("\n").map((line) => line.trim()).filter((line) => line !== "");
}

function gateFor({ allow, ask, deny, presets, analysis }: State): Gate {
  const choices = { presets, analysis } as GateOptions;
  const place = { workspace: WORKSPACE, home: HOME, fs: FILES };
  return new Gate({ ...choices, ...place, allow: rules(allow), ask: rules(ask), deny: rules(deny), grants });
}

function render(): void {
  const state = readForm(grants);
  const parsed = state.command.length <= MOST_CHARACTERS ? parse(state.command) : undefined;
  showSyntax(parsed);
  showGrants(grants, (revoked) => setGrants(grants.filter((grant) => grant !== revoked)));
  if (!parsed) return showError(`This page shows commands of up to ${MOST_CHARACTERS} characters.`);
  try {
    showVerdict(state.command, parsed, gateFor(state).check(state.command), (kept) => setGrants([...grants, kept]));
  } catch (error) {
    showError((error as Error).message);
  }
}

function updateAddress(): void {
  history.replaceState(null, "", toFragment(readForm(grants)));
}

function change(): void {
  render();
  byId("share").textContent = "Copy link";
  window.clearTimeout(addressTimer);
  addressTimer = window.setTimeout(updateAddress, ADDRESS_DELAY_MS);
}

function setGrants(kept: Grant[]): void {
  grants = kept;
  change();
  // The button that had the focus is gone.
  (byId("offered").hidden ? byId("verdict") : byId("offers").querySelector("button"))?.focus({ preventScroll: true });
}

function adopt(chosen: Partial<State>): void {
  const state = { ...BLANK, ...chosen };
  grants = state.grants;
  writeForm(state);
  change();
}

function followAddress(): void {
  adopt(fromFragment(location.hash) ?? Object.values(EXAMPLES)[0]);
}

async function share(): Promise<void> {
  updateAddress();
  try {
    await navigator.clipboard.writeText(location.href);
    byId("share").textContent = "Copied";
  } catch {
    byId("share").textContent = "Copy the address bar";
  }
}

async function start(): Promise<void> {
  init(await WebAssembly.compile(moduleBytes));
  showFiles();
  fill(byId("examples"), Object.entries(EXAMPLES).map(([name, example]) => button(name, () => adopt(example))));
  byId("share").addEventListener("click", share);
  document.addEventListener("input", change);
  window.addEventListener("hashchange", followAddress);
  followAddress();
}

start().catch((error: Error) => showError(`The gate could not start: ${error.message}`));

import moduleBytes from "../dist/shvet.wasm";
import type { GateOptions, Grant } from "../js/bare.js";
import { Gate, init, parse } from "../js/bare.js";
import { button, byId, fill, onSingleClick } from "./dom.js";
import { fit, holdStill } from "./layout.js";
import { rules, showRuleNotes } from "./rules.js";
import type { Example } from "./sample.js";
import { EXAMPLES, FILES, HOME, WORKSPACE } from "./sample.js";
import type { State } from "./state.js";
import { BLANK, fromFragment, readForm, toFragment, writeForm } from "./state.js";
import { showSyntax } from "./syntax.js";
import { showError, showFiles, showGrants, showVerdict } from "./views.js";

/** The gate takes far more, but the page could not draw the tree at each keystroke. */
const MOST_CHARACTERS = 10_000;

/** Browsers refuse changes of the address that come too fast. */
const ADDRESS_DELAY_MS = 200;

let grants: Grant[] = [];
/** What the visitor had entered each time that an example took its place. */
const setAside: State[] = [];
let addressTimer: number | undefined;

function gateFor({ allow, ask, deny, presets, analysis }: State): Gate {
  const choices = { presets, analysis } as GateOptions;
  const place = { workspace: WORKSPACE, home: HOME, fs: FILES };
  return new Gate({ ...choices, ...place, allow: rules(allow), ask: rules(ask), deny: rules(deny), grants });
}

function exampleIn(state: State): Example | undefined {
  const fragment = toFragment(state);
  return EXAMPLES.find((example) => toFragment({ ...BLANK, ...example.state }) === fragment);
}

function render(): void {
  const state = readForm(grants);
  const parsed = state.command.length <= MOST_CHARACTERS ? parse(state.command) : undefined;
  document.querySelectorAll("textarea").forEach(fit);
  byId("about").textContent = exampleIn(state)?.about ?? "";
  byId("undo").hidden = setAside.length === 0;
  showRuleNotes(state);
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

function showExample(example: Example): void {
  const state = readForm(grants);
  if (!exampleIn(state)) setAside.push(state);
  adopt(example.state);
}

function undoExample(): void {
  adopt(setAside.pop() ?? BLANK);
  byId("command").focus();
}

function followAddress(): void {
  adopt(fromFragment(location.hash) ?? EXAMPLES[0].state);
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
  fill(byId("examples"), EXAMPLES.map((example) => button(example.name, () => showExample(example))));
  onSingleClick(byId("undo"), undoExample);
  byId("share").addEventListener("click", share);
  document.addEventListener("input", ({ target }) => holdStill(target as Element, change));
  window.addEventListener("hashchange", followAddress);
  followAddress();
}

start().catch((error: Error) => showError(`The gate could not start: ${error.message}`));

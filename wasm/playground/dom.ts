// The only ways in which what a visitor types gets into the page. Strings become text nodes, never markup.

/** Control and format characters, which could hide or reorder the text around them. */
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

/** Longer lists are cut short, since the page draws them at each keystroke. */
export const MOST_ROWS = 50;

export type Content = Node | string;

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function fill(parent: HTMLElement, contents: readonly Content[]): void {
  parent.replaceChildren(...contents.map((content) => (typeof content === "string" ? visible(content) : content)));
}

export function element(tag: string, contents: readonly Content[] = [], className = ""): HTMLElement {
  const made = document.createElement(tag);
  if (className) made.className = className;
  fill(made, contents);
  return made;
}

export function button(label: string, onClick: () => void, name = label): HTMLElement {
  const made = element("button", [label]);
  made.ariaLabel = name;
  onSingleClick(made, onClick);
  return made;
}

/** After the first click of a double one, another button may stand in the same place. */
export function onSingleClick(target: HTMLElement, onClick: () => void): void {
  target.addEventListener("click", ({ detail }) => detail > 1 || onClick());
}

/** A row for each of the first items, and one that counts the others. */
export function rows<T>(tag: string, items: readonly T[], contents: (item: T) => Content[]): HTMLElement[] {
  return [...items.slice(0, MOST_ROWS).map((item) => element(tag, contents(item))), ...more(tag, items.length - MOST_ROWS)];
}

export function more(tag: string, count: number): HTMLElement[] {
  return count > 0 ? [element(tag, [`… ${count} more`], "more")] : [];
}

function visible(text: string): string {
  return text.replace(UNSEEN, (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16)}}`);
}

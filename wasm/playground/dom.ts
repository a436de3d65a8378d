// The only ways in which anything gets into the page. Strings become text nodes, never markup.

/** Control and format characters, which could hide or reorder the text around them. */
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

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
  made.addEventListener("click", onClick);
  return made;
}

function visible(text: string): string {
  return text.replace(UNSEEN, (unseen) => `\\u{${unseen.codePointAt(0)?.toString(16)}}`);
}

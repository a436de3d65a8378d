// What keeps things in sight while the page changes.

/** Makes a text box as tall as its text. The style sheet bounds it. */
export function fit(box: HTMLTextAreaElement): void {
  box.style.height = "";
  box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
}

/** Keeps an element where it is on the screen, while `change` resizes what is above it. */
export function holdStill(held: Element, change: () => void): void {
  const { top } = held.getBoundingClientRect();
  change();
  window.scrollBy(0, held.getBoundingClientRect().top - top);
}

/** Scrolls a box, and not the page, to something inside it. */
export function reveal(box: HTMLElement, inner: Element): void {
  box.scrollTo(0, 0);
  const [outer, { bottom, right }] = [box.getBoundingClientRect(), inner.getBoundingClientRect()];
  box.scrollTo(scrollFor(right - outer.left, box.clientWidth), scrollFor(bottom - outer.top, box.clientHeight));
}

/** How far to scroll so that `end` is in the middle, unless it is in sight already. */
function scrollFor(end: number, room: number): number {
  return end > room ? end - room / 2 : 0;
}

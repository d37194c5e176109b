// What the reader has in the cards: the focus, a selection, typed text, and saves that are on their way.
export const main = document.querySelector("main");
export const everyCard = () => [...main.querySelectorAll(".card")];
// A card is hidden from the moment of its verdict, and comes back if that is refused.
export const cards = () => everyCard().filter((card) => !card.hidden);

export const draftFields = (within) => [...within.querySelectorAll("[data-draft]")];
export const hasDraft = (card) => draftFields(card).some((field) => field.value !== field.defaultValue);
export const isSelected = (card) => card.querySelector("[form=bulk]:checked") !== null;
export const inUse = (card) => card.matches(":hover, :has([open])") || card.contains(document.activeElement) || isSelected(card) || hasDraft(card);

const states = new WeakMap();

// stateOf gives how many saves of a card are waiting, when the last one ended, whether
// the reader expects a new version of it, and when it last moved by itself.
export function stateOf(card) {
  if (!states.has(card)) states.set(card, { saves: 0, savedAt: -Infinity, renew: false, movedAt: -Infinity });
  return states.get(card);
}

// noteMoves makes a change that the reader did not ask for, and notes which cards it moves.
export function noteMoves(change) {
  const top = (card) => Math.round(card.getBoundingClientRect().top);
  const before = new Map(cards().map((card) => [card, top(card)]));
  change();
  for (const card of cards()) {
    if (before.get(card) !== top(card)) stateOf(card).movedAt = performance.now();
  }
}

// justMoved reports whether a click may have been meant for what stood in this card's place.
export const justMoved = (card) => performance.now() - stateOf(card).movedAt < 600;

export function focus(card) {
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

// successor is the card that takes the focus after a verdict. The next key may be on its way
// already, so it is never one that the reader passed over, or one that they cannot have expected.
export function successor(card) {
  const all = everyCard();
  const next = all.slice(all.indexOf(card) + 1).find((other) => !other.hidden);
  const unexpected = next && "late" in next.dataset && (!("late" in card.dataset) || justMoved(next));
  return unexpected ? undefined : next;
}

import { cards, everyCard, focus, inUse, main, noteMoves, stateOf } from "./cards.js";
import { morph } from "./morph.js";
import { send } from "./session.js";

// The server's own templates are the only markup that this page parses.
const markup = window.trustedTypes?.createPolicy("cairn", { createHTML: (html) => html }) ?? { createHTML: (html) => html };

// Loads run one after another, so each starts from what the one before left on the screen.
let loads = Promise.resolve();
let running = new AbortController();
let nextRefresh = null;

function load(headers, apply) {
  const done = loads.then(async () => {
    running = new AbortController();
    const { signal } = running;
    const address = location.pathname + location.search;
    const startedAt = performance.now();
    try {
      const html = await (await send(address, { signal, headers: headers() })).text();
      if (signal.aborted || address !== location.pathname + location.search) return;
      apply(new DOMParser().parseFromString(markup.createHTML(html), "text/html").querySelector("main"), startedAt);
      main.dispatchEvent(new Event("rendered"));
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  });
  loads = done.catch(() => {});
  return done;
}

// open shows the view at the present address from its start.
export function open() {
  running.abort();
  return load(() => ({}), (fresh) => {
    main.replaceChildren();
    morph(main, fresh, () => false);
    scrollTo(0, 0);
    main.focus({ preventScroll: true });
    showSubject();
  });
}

// showSubject scrolls a graph, and nothing else, to the task that the view is about.
export function showSubject() {
  const box = main.querySelector(".graph .subject");
  if (!box) return;
  const graph = box.closest(".graph");
  const [inner, outer] = [box.getBoundingClientRect(), graph.getBoundingClientRect()];
  graph.scrollBy(inner.left - outer.left - (outer.width - inner.width) / 2, inner.top - outer.top - (outer.height - inner.height) / 2);
}

// screen tells the server which cards are shown. Returned places go in before the given card.
function screen(returned = [], before = null) {
  const others = cards().filter((card) => !returned.includes(card.dataset.place));
  const places = others.map((card) => card.dataset.place);
  places.splice(others.includes(before) ? others.indexOf(before) : places.length, 0, ...returned);
  const values = new URLSearchParams({ since: main.querySelector("#cards")?.dataset.since ?? 0 });
  for (const place of places) values.append("card", place);
  for (const card of everyCard()) {
    if (card.hidden) values.append("leaving", card.dataset.place);
  }
  return { "Cairn-Screen": values.toString() };
}

// refresh brings the view up to date in place.
export function refresh() {
  nextRefresh ??= load(() => {
    nextRefresh = null;
    return screen();
  }, update);
  return nextRefresh;
}

// bringBack shows the cards of an undone verdict before another card, and gives the first of them the focus.
export async function bringBack(places, before) {
  const returned = (card) => places.includes(card.dataset.place);
  for (const card of everyCard().filter(returned)) {
    if (card.hidden) card.remove();
    else stateOf(card).renew = true;
  }
  await load(() => screen(places, before), update);
  const first = cards().find(returned);
  if (first && document.activeElement === main) focus(first);
}

// update never changes the text of a card unasked, so nobody approves words that arrived under
// their finger. Nor does it take away a card that is in use.
function update(fresh, startedAt) {
  if (fresh.dataset.view === "locked" && main.dataset.view !== "locked") return;
  const list = fresh.querySelector("#cards");
  const untouched = new Set();
  noteMoves(() => {
    let previous = null;
    for (const card of everyCard()) {
      let next = fresh.querySelector(`#${card.id}`);
      const fate = fateOf(card, next, startedAt);
      if (fate === "goes") {
        next?.remove();
        continue;
      }
      if (fate === "outdated") markOutdated(card, next);
      if (fate === "follows") stateOf(card).renew = false;
      else untouched.add(card);
      if (!list) return; // The record of this view is gone, and its card is all that is left of it.
      if (!next) {
        next = card.cloneNode();
        if (previous) previous.after(next);
        else list.prepend(next);
      }
      previous = next;
    }
    morph(main, fresh, (old) => untouched.has(old));
  });
}

// fateOf says what an update does with a card, given its new version, if any.
function fateOf(card, next, startedAt) {
  const { saves, savedAt, renew } = stateOf(card);
  if (saves > 0 || savedAt >= startedAt) return "waits"; // The server may have answered before the save.
  if (card.hidden) return "goes";
  if (!next) return inUse(card) && !renew ? "outdated" : "goes";
  if ("left" in next.dataset && !inUse(card)) return "goes";
  return renew || next.dataset.digest === card.dataset.digest ? "follows" : "outdated";
}

function markOutdated(card, next) {
  let text = "This no longer waits, or its file is gone. What you typed here stays under Drafts.";
  if (next) {
    const state = next.dataset.state === card.dataset.state ? "" : `, and is now ${next.dataset.state}`;
    text = `This changed after it was shown${state}. Nothing can be saved on this version.`;
  }
  if (card.querySelector(".outdated")?.firstChild.textContent === text) return;
  card.querySelector(".outdated")?.remove();
  const notice = Object.assign(document.createElement("p"), { className: "outdated notice warn", role: "status" });
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: next ? "Show the new version" : "Close" });
  button.addEventListener("click", () => {
    stateOf(card).renew = true;
    card.focus({ preventScroll: true });
    refresh().catch(() => {}); // The side bar tells of a lost connection.
  });
  notice.append(text, button);
  card.append(notice);
}

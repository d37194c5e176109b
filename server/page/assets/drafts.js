// Typed text goes to the server, since the next run of `cairn ui` has another address, and with it
// another localStorage. Until the server has it, localStorage does.
import { draftFields, main } from "./cards.js";
import { inTurn, post } from "./session.js";

// typed is what this tab last had in each field. It outranks what the server rendered, which may be older.
const typed = new Map();
const timers = new Map();
const restored = new WeakSet();

const keyOf = (place, name) => `draft ${main.dataset.project} ${place} ${name}`;
const placeOf = (field) => field.closest(".card").dataset.place;

function keep(field, text) {
  const draft = { place: placeOf(field), field: field.name };
  const key = keyOf(draft.place, draft.field);
  typed.set(key, text);
  localStorage.setItem(key, text);
  clearTimeout(timers.get(key));
  timers.set(key, setTimeout(() => inTurn(() => store(key, draft)), 200));
}

async function store(key, draft) {
  const text = localStorage.getItem(key);
  if (text === null) return;
  const response = await post("/draft", { ...draft, draft: text }).catch(() => null); // The next render tries again.
  if (response?.ok && localStorage.getItem(key) === text) localStorage.removeItem(key);
}

// forget ends a draft that the server has ended.
export function forget(place, name) {
  typed.set(keyOf(place, name), "");
  localStorage.removeItem(keyOf(place, name));
}

// restore puts each draft into its field, when that field first appears.
export function restore() {
  for (const field of draftFields(main)) {
    const key = keyOf(placeOf(field), field.name);
    const unsent = localStorage.getItem(key);
    if (unsent !== null) keep(field, unsent);
    if (restored.has(field)) continue;
    restored.add(field);
    const text = typed.get(key) ?? field.dataset.draft;
    if (text === "") continue;
    field.value = text;
    field.closest("details")?.setAttribute("open", "");
  }
}

main.addEventListener("input", ({ target }) => {
  if (target.matches("[data-draft]")) keep(target, target.value === target.defaultValue ? "" : target.value);
});

main.addEventListener("click", ({ target }) => {
  if (target.matches("[type=reset]")) draftFields(target.form).forEach((field) => keep(field, ""));
});

main.addEventListener("rendered", restore);

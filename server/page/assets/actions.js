// An action is bound to its cards at the moment of the key or the click, and is sent in its turn.
import { cards, draftFields, hasDraft, isSelected, main, noteMoves, stateOf, successor } from "./cards.js";
import { forget } from "./drafts.js";
import { inTurn, post } from "./session.js";
import { refuse, say, unreachable } from "./toast.js";
import { bringBack, open, refresh } from "./view.js";

const itemOf = (card) => card.querySelector("[name=item]").value;
const update = () => refresh().catch(() => {}); // The side bar tells of a lost connection.
let lastVerdict = "";
let unsent = 0;

// ask sends an action and shows the answer. It gives the outcome, or null if there is none.
async function ask(path, values) {
  try {
    const response = await post(path, values);
    if (response.ok) {
      const outcome = await response.json();
      say(outcome.message, Boolean(outcome.undo));
      return outcome;
    }
    const reason = (await response.text()).trim();
    if (response.status === 401) refuse("The token is no longer good. Open the address that `cairn ui` printed.");
    else refuse(response.status < 500 ? `Nothing was saved: ${reason}.` : reason);
  } catch {
    unreachable();
  }
  return null;
}

// save runs a job in its turn, and until then keeps updates away from its cards.
function save(concerned, job) {
  unsent++;
  for (const card of concerned) {
    stateOf(card).saves++;
    card.ariaBusy = "true";
  }
  inTurn(async () => {
    const outcome = await job();
    unsent--;
    for (const card of concerned) {
      stateOf(card).saves--;
      stateOf(card).savedAt = performance.now();
      card.ariaBusy = null;
    }
    if (!outcome?.next) return void update();
    history.replaceState(null, "", outcome.next);
    open().catch(unreachable);
  });
}

// settle takes cards out of the queue at once, so that the next key means the next card.
function settle(concerned, job, byMouse) {
  const focused = concerned.find((card) => card.contains(document.activeElement));
  const queued = main.dataset.view !== "record";
  for (const card of concerned) card.hidden = queued;
  if (focused && queued) {
    const next = successor(focused);
    (next ?? main).focus({ preventScroll: true });
    if (!byMouse) next?.scrollIntoView({ block: "nearest" });
  }
  save(concerned, async () => {
    const outcome = await job();
    noteMoves(() => {
      for (const card of concerned) {
        if (outcome) stateOf(card).renew = true;
        else card.hidden = false;
      }
    });
    return outcome;
  });
  main.dispatchEvent(new Event("rendered"));
  update(); // It fills the page again while the verdicts are on their way.
}

function giveVerdict(concerned, path, verdict, byMouse) {
  const job = async () => {
    lastVerdict = "";
    // An edit that was on its way when the key was pressed may have been refused.
    if (concerned.some(hasDraft)) return void refuse("Nothing was saved: save or cancel your edit first.");
    const outcome = await ask(path, [["verdict", verdict], ...concerned.map((card) => ["item", itemOf(card)])]);
    lastVerdict = outcome?.undo ?? "";
    return outcome;
  };
  settle(concerned, job, byMouse);
}

// giveVerdicts passes over the selected cards that cannot take the verdict. They stay selected.
function giveVerdicts(verdict, byMouse) {
  const selected = cards().filter(isSelected);
  const fits = (card) => card.querySelector(`[name=verdict][value=${verdict}]`) && !card.querySelector(".outdated, [open]");
  const left = selected.filter((card) => !fits(card)).length;
  if (left > 0) refuse(`Left out ${left} of the selection: a card that has an open editor, has changed or does not offer this verdict.`);
  if (left < selected.length) giveVerdict(selected.filter(fits), "/settle", verdict, byMouse);
}

// saved ends the drafts that a form sent, unless more has been typed since.
function saved(card, form, values) {
  const fields = draftFields(form);
  if (fields.some((field) => field.value !== values.get(field.name))) return;
  for (const name of values.keys()) forget(card.dataset.place, name);
  for (const field of fields) field.defaultValue = field.value;
  form.reset();
}

// edit lets a verdict follow at once: the card takes the digest of the text that was typed.
function edit(card, form, values) {
  const editor = form.closest("details");
  editor.open = false;
  card.focus();
  save([card], async () => {
    values.set("item", itemOf(card));
    const outcome = await ask("/edit", values);
    if (!outcome) return void (editor.open = true);
    saved(card, form, values);
    card.dataset.digest = outcome.digest;
    for (const input of card.querySelectorAll("[name=item]")) input.value = outcome.item;
  });
}

// submit carries out a form that changes something.
export function submit(form, button, byMouse) {
  const path = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const values = new FormData(form);
  const card = form.closest(".card");
  const sendForm = async () => {
    const outcome = await ask(path, values);
    if (outcome && card) saved(card, form, values);
    if (outcome && path === "/draft") forget(values.get("place"), values.get("field"));
    return outcome;
  };
  if (form.id === "bulk") giveVerdicts(button.value, byMouse);
  else if (path === "/settle" || path === "/promote") giveVerdict([card], path, button.value, byMouse);
  else if (path === "/edit") edit(card, form, values);
  else if (card) settle([card], sendForm, byMouse);
  else save([], sendForm);
}

// undo takes the focus from the cards until the undone one is back, since the next key is meant for that one.
export function undo() {
  const before = document.activeElement.closest(".card");
  main.focus({ preventScroll: true });
  save([], async () => {
    const outcome = await ask("/undo", { verdict: lastVerdict });
    if (outcome) await bringBack(outcome.returned, before).catch(unreachable);
  });
}

addEventListener("beforeunload", (event) => {
  if (unsent > 0) event.preventDefault();
});

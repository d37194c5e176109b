import { undo } from "./actions.js";
import { cards, focus, main } from "./cards.js";
import { refuse } from "./toast.js";

const help = document.getElementById("keys");
const enabled = document.getElementById("keys-on");
enabled.checked = localStorage.getItem("keys") !== "off";
enabled.addEventListener("change", () => localStorage.setItem("keys", enabled.checked ? "on" : "off"));
document.getElementById("show-keys").addEventListener("click", () => help.showModal());
document.getElementById("hide-keys").addEventListener("click", () => help.close());

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const card = target.closest(".card");
  if (help.open || event.isComposing) return;
  if (target.matches("input:not([type=checkbox]), textarea, select")) {
    if (key === "Escape") (card ?? main).focus();
    if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.matches("textarea")) target.form.requestSubmit();
  } else if (enabled.checked && !event.ctrlKey && !event.metaKey && !event.altKey && press(event, card)) {
    event.preventDefault();
  }
});

// press carries out a key, and reports whether it has a meaning here.
function press({ key, repeat }, card) {
  if (key === "j" || key === "k") {
    const all = cards();
    const next = all[card ? all.indexOf(card) + (key === "j" ? 1 : -1) : 0];
    if (next) focus(next);
    return true;
  }
  // A key that is held down must not approve card after card.
  if (repeat) return false;
  if (key === "u") {
    undo();
    return true;
  }
  const control = controlFor(key, card);
  if (!control) return explain(key, card);
  if (card?.contains(control) && outOfSight(card)) {
    focus(card);
    refuse("That key did nothing: its card was out of sight. Here it is.");
  } else if (control.matches("input:not([type=checkbox]), textarea")) control.focus();
  else control.click();
  return true;
}

// explain says why a verdict's key had no effect.
function explain(key, card) {
  if (!["a", "r"].includes(key) || !main.querySelector("#cards")) return false;
  if (!card) refuse("That key did nothing: no card has the focus. Press `j` for the first.");
  else if (card.querySelector("[open]")) refuse("That key did nothing: save or cancel your edit first.");
  else refuse("That key did nothing: this card does not offer that verdict.");
  return true;
}

function outOfSight(card) {
  const { top, bottom } = card.getBoundingClientRect();
  return bottom < 0 || top > innerHeight;
}

function controlFor(key, card) {
  if (key === "?") return document.getElementById("show-keys");
  if (key === "/") return main.querySelector("[type=search]");
  if (key === "*") return document.getElementById("select-all");
  if (/^[1-9]$/.test(key)) return document.querySelectorAll(".rail nav a:not([hidden])")[key - 1];
  if (key === "e" && card?.querySelector("[open]")) return card.querySelector("[open] textarea");
  const controls = [...(card?.querySelectorAll("[data-key]") ?? []), ...main.querySelectorAll("#bulk [data-key]")];
  return controls.find((control) => control.dataset.key === key && control.offsetParent);
}

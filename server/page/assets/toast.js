const toast = document.getElementById("toast");
const said = document.getElementById("said");
const refused = document.getElementById("refused");
let timer;

// show sets what stands between backticks as code.
function show(box, text) {
  const parts = text.split("`").map((part, i) => (i % 2 ? Object.assign(document.createElement("code"), { textContent: part }) : part));
  box.hidden = text === "";
  box.querySelector("p").replaceChildren(...parts);
  toast.className = refused.hidden ? "" : "bad";
}

// say tells what was done, for a while.
export function say(text, undoable = false) {
  show(said, text);
  document.getElementById("undo").hidden = !undoable;
  clearTimeout(timer);
  timer = setTimeout(() => show(said, ""), undoable ? 10000 : 5000);
}

// refuse tells what was not done. It stays until it is dismissed, so that the next verdict's message cannot hide it.
export const refuse = (text) => show(refused, text);
export const unreachable = () => refuse("Cairn does not answer. Is `cairn ui` still running?");

refused.querySelector("button").addEventListener("click", () => refuse(""));

// Keeps what is typed, in this tab, until it has been sent. Signing out wipes it.

const KEY = "typed";
const FIELDS = "input:not([type=hidden], [type=password], [type=file], [type=range], [data-random]), textarea, select";

// A browser that blocks cookies throws at the mere mention of storage, and then nothing is kept.
let storage = { getItem: () => null, setItem() {}, removeItem() {} };
try {
  storage = sessionStorage ?? storage;
} catch {}

const signOuts = () => document.cookie.match(/pbem-\w+-out=[^;]*/g)?.join() ?? "";
const signOutsAtLoading = signOuts(); // not at leaving, as they may sign out in another tab before that
export const hasSignedOut = () => signOuts() !== signOutsAtLoading;

const fields = () => [...document.querySelectorAll(FIELDS)].filter((field) => field.id || field.name);
const isTick = (field) => ["checkbox", "radio"].includes(field.type);
const valueOf = (field) => (isTick(field) ? field.checked : field.value);
const fill = (field, value) => (field[isTick(field) ? "checked" : "value"] = value);

function usualValue(field) {
  if (!field.options) return isTick(field) ? field.defaultChecked : field.defaultValue;
  return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value ?? "";
}

export const isEdited = (field) => valueOf(field) !== usualValue(field) || "typed" in field.dataset;

// Talk and notes come back on any page of the same seat. All else needs the same address.
function identity(field) {
  const scope = field.closest("[data-of-seat]")?.dataset.ofSeat ?? location.pathname;
  return `${scope} ${field.id || `${field.name} ${field.value}`}`;
}

function load() {
  const kept = JSON.parse(storage.getItem(KEY) ?? "null");
  if (kept?.signOuts === signOuts()) return kept;
  storage.removeItem(KEY);
  return { signOuts: signOuts(), values: {}, sent: [] };
}

function save(kept) {
  if (!hasSignedOut()) storage.setItem(KEY, JSON.stringify(kept));
}

export function keepTyping() {
  const kept = load();
  for (const field of fields()) {
    if (isEdited(field)) kept.values[identity(field)] = valueOf(field);
    else delete kept.values[identity(field)];
  }
  save(kept);
}

export function restoreTyping() {
  const { values } = load();
  for (const field of fields()) {
    const value = values[identity(field)];
    if (value === undefined || value === valueOf(field) || "typed" in field.dataset) continue;
    fill(field, value);
    field.closest("details")?.setAttribute("open", "");
  }
}

export function noteSending(form) {
  keepTyping();
  const own = fields().filter((field) => field.form === form);
  save({ ...load(), sent: own.map(identity) });
}

// What a form sent is forgotten, unless the answer is a question, an error or a detour.
addEventListener("pageshow", ({ persisted }) => {
  const kept = load();
  const isOpen = document.querySelector(".question, .error[role=alert], [data-detour]");
  if (!isOpen && !persisted) for (const each of kept.sent) delete kept.values[each];
  save({ ...kept, sent: document.querySelector(".question") ? kept.sent : [] });
  // A browser may itself bring back the text of a message that has been sent since.
  const isOld = persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  for (const field of isOld ? fields() : []) if (!isTick(field)) fill(field, usualValue(field));
  restoreTyping();
  keepTyping();
});

for (const type of ["input", "change"]) document.addEventListener(type, keepTyping);

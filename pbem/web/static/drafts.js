// Loads each draft into the page. It only ever reads: Play is a plain form.

import { isSending } from "./forms.js";
import { address, fetchPage, main, redraw } from "./redraw.js";
import { openSheet } from "./sheets.js";
import { keepTyping } from "./typing.js";

// A refused form is answered under the address that it was sent to, and a mailed link is a key.
const own = document.querySelector("[data-address]");
if (own) history.replaceState(null, "", own.dataset.address + location.hash);

let shown = address();
let latest = 0;

export const isLoading = () => main().hasAttribute("aria-busy");

export function show(page) {
  shown = address();
  redraw(page);
  document.dispatchEvent(new Event("redrawn"));
}

export async function draft(url, { remember = true } = {}) {
  const request = ++latest;
  main().setAttribute("aria-busy", "true");
  document.getElementById("play-button")?.setAttribute("disabled", "");
  const answer = await fetchPage(url).catch(() => location.assign(url));
  if (request !== latest) return;
  if (!answer) {
    main().removeAttribute("aria-busy");
    document.getElementById("play-button")?.removeAttribute("disabled");
    return;
  }
  // A sheet's place in the history is taken over, so that Back goes to the draft before.
  if (remember) history[openSheet() || url === location.search ? "replaceState" : "pushState"](null, "", url);
  for (const fold of main().querySelectorAll(".sheet details")) fold.open = false;
  show(answer.page);
  const box = document.getElementById("move");
  if (box) box.value = box.defaultValue;
  keepTyping();
  const outcome = document.getElementById("outcome");
  if (!outcome || openSheet()) return;
  outcome.focus({ preventScroll: true });
  showChangedPart();
}

function showChangedPart() {
  const part = document.getElementById("outcome")?.dataset.shows;
  document.getElementById(part)?.scrollIntoView({ block: "nearest" });
}

if (!location.hash) showChangedPart();

document.addEventListener("click", (event) => {
  if (event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const href = event.target.closest("a")?.getAttribute("href");
  if (!href?.startsWith("?move=")) return;
  event.preventDefault();
  if (!isSending()) draft(href);
});

addEventListener("popstate", () => {
  if (address() !== shown || isLoading()) draft(address(), { remember: false });
});

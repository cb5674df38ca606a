// A sheet is open while the address names it. Without scripts, :target does the same.

import { raiseShields } from "./shields.js";

document.documentElement.classList.add("scripted");

const sheetAt = (hash) => document.querySelector(`.sheet#${CSS.escape(hash.slice(1) || "closed")}`);
export const openSheet = () => document.querySelector(".sheet.shown");

let opener;

export function showSheet() {
  const wanted = sheetAt(location.hash);
  for (const sheet of document.querySelectorAll(".sheet")) sheet.classList.toggle("shown", sheet === wanted);
}

function sheetChanged() {
  const before = openSheet();
  showSheet();
  if (openSheet() === before) return;
  raiseShields();
  (openSheet() ?? opener)?.focus({ preventScroll: true });
}

function close() {
  raiseShields();
  if (history.state?.sheet) history.back();
  else history.replaceState(null, "", location.pathname + location.search);
  sheetChanged();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const hash = link?.getAttribute("href");
  if (hash === "#closed") {
    event.preventDefault();
    close();
  } else if (hash && sheetAt(hash)) {
    event.preventDefault();
    if (openSheet()) {
      history.replaceState(history.state, "", hash);
    } else {
      opener = link;
      history.pushState({ sheet: true }, "", hash);
    }
    sheetChanged();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && openSheet()) close();
});

// Tab goes round inside a sheet that covers the page.
document.addEventListener("focusin", (event) => {
  const sheet = openSheet();
  if (sheet && !sheet.contains(event.target) && getComputedStyle(sheet).position === "fixed") sheet.focus();
});

addEventListener("popstate", sheetChanged);
showSheet();

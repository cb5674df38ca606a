// Helps every form, though each also works without it.

import { hasSignedOut, noteSending } from "./typing.js";

// One press at a time. The page shows that it is waiting.

export const isSending = () => document.body.classList.contains("sending");

addEventListener("submit", (event) => {
  if (isSending()) event.preventDefault();
  if (event.defaultPrevented) return;
  document.body.classList.add("sending");
  setTimeout(() => document.body.classList.remove("sending"), 20000); // the reader may press Stop
  if (event.target.method === "post") noteSending(event.target);
});

addEventListener("pageshow", () => document.body.classList.remove("sending"));

// A browser may keep a whole page for Back. It must not be shown once someone has signed out.
addEventListener("pagehide", () => {
  document.body.style.visibility = "hidden";
});
addEventListener("pageshow", (event) => {
  if (event.persisted && hasSignedOut()) location.reload();
  else document.body.style.visibility = "";
});

// A field that the browser itself objects to must not stay folded away.
addEventListener("invalid", (event) => event.target.closest("details")?.setAttribute("open", ""), true);

document.addEventListener("keydown", (event) => {
  const button = document.getElementById(event.target.dataset?.enterPresses);
  if (!button || event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  button.click();
});

// What only the browser knows

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

for (const input of document.querySelectorAll("input[data-timezone]")) {
  input.value = zone;
}

for (const button of document.querySelectorAll("button[data-offers-timezone]")) {
  const select = document.getElementById(button.dataset.offersTimezone);
  if (select.value !== zone && [...select.options].some((option) => option.value === zone)) {
    button.append(` ${zone}`);
    button.hidden = false;
    button.addEventListener("click", () => {
      select.value = zone;
      button.hidden = true;
    });
  }
}

for (const input of document.querySelectorAll("input[data-random]")) {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  input.value ||= Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

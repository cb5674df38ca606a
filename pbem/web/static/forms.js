// Fills in what only the browser knows. Every form also works without it.
"use strict";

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

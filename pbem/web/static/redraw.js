// Brings the page up to date in place, so that focus, typing and scrolling stay as they are.

import { noteConnection } from "./connection.js";
import { raiseShields } from "./shields.js";
import { showSheet } from "./sheets.js";
import { isEdited, restoreTyping } from "./typing.js";

export const main = () => document.querySelector("main");
export const address = () => location.pathname + location.search;

export async function ask(url, headers = {}) {
  const response = await fetch(url, { headers, cache: "no-store", signal: AbortSignal.timeout(20000) }).catch(() => null);
  noteConnection(Boolean(response));
  return response;
}

/** Gives null if there is no network, and throws if the server refuses. */
export async function fetchPage(url) {
  // The server leaves these out. They are copies, as the page may be redrawn before it answers.
  const drawings = [...main().querySelectorAll("[data-drawing]")];
  const held = new Map(drawings.map((each) => [each.dataset.drawing, each.cloneNode(true)]));
  const response = await ask(url, { "X-Drawings-Held": [...held.keys()].join(" ") });
  if (!response) return null;
  if (!response.ok) throw new Error(`No page at ${url}`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const place of page.querySelectorAll("[data-drawing]")) {
    if (held.has(place.dataset.drawing)) place.replaceWith(held.get(place.dataset.drawing).cloneNode(true));
  }
  return { page, url: response.url };
}

// Fields that the page has lost. What was typed in them is shown until they come back.
let lost = [];

export function redraw(page) {
  const typed = [...main().querySelectorAll("textarea")].filter((field) => field.value && isEdited(field));
  patch(main(), page.querySelector("main"));
  restoreTyping();
  lost = [...lost, ...typed].filter((field) => !document.getElementById(field.id));
  main().prepend(...lost.map((field) => Object.assign(document.createElement("pre"), { textContent: field.value })));
  document.title = page.title;
  showSheet();
  raiseShields();
}

const kind = (node) => `${node.nodeName} ${node.id || node.classList?.[0] || ""}`;

function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  const isField = old.matches("input:not([type=hidden]), textarea");
  const typed = isField && isEdited(old) ? old.value : null;
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patchChildren(old, fresh);
  const value = typed ?? old.defaultValue;
  if (isField && old.value !== value) old.value = value;
}

function patchChildren(old, fresh) {
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    let twin = next;
    while (twin && kind(twin) !== kind(child)) twin = child.nodeType === Node.ELEMENT_NODE && twin.nextSibling;
    if (!twin) {
      old.insertBefore(child, next);
      continue;
    }
    while (next !== twin) next = dropped(next);
    next = twin.nextSibling;
    patch(twin, child);
  }
  while (next) next = dropped(next);
}

function dropped(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

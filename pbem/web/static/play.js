// Smooths the pages, which all work without it. It only ever reads: Play is a plain form.
"use strict";

const FIRST_WAIT = 1500;
const LONGEST_WAIT = 30000;

const main = () => document.querySelector("main");
const address = () => location.pathname + location.search;
const fields = (root) => [...root.querySelectorAll("input:not([type=hidden]), textarea, select")];

let shown = address();
let latestRequest = 0;
let wait = FIRST_WAIT;
let timer;

// The page at this address, or null if a later request has overtaken it.
async function fetchPage(url) {
  const request = ++latestRequest;
  const response = await fetch(url, { cache: "no-store" });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok || !page.querySelector("main")) throw new Error(`No page at ${url}`);
  page.finalAddress = response.url;
  return request === latestRequest ? page : null;
}

function isEdited(field) {
  if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((o) => o.defaultSelected));
  if (["checkbox", "radio"].includes(field.type)) return field.checked !== field.defaultChecked;
  return field.value !== field.defaultValue;
}

function twinOf(field, root) {
  const ticked = ["checkbox", "radio"].includes(field.type);
  return fields(root).find((other) =>
    other.name === field.name && other.id === field.id && (!ticked || other.value === field.value));
}

function show(page, typed) {
  const fresh = page.querySelector("main");
  main().replaceWith(fresh);
  for (const field of typed) {
    const twin = twinOf(field, fresh);
    if (!twin) continue;
    twin.value = field.value;
    twin.checked = field.checked;
    twin.closest("details")?.setAttribute("open", "");
  }
  document.title = page.title;
  shown = address();
}

// Drafting

async function draft(url, { pressed = null, remember = true } = {}) {
  main().setAttribute("aria-busy", "true");
  let page;
  try {
    page = await fetchPage(url);
  } catch {
    main().removeAttribute("aria-busy");
    location.assign(url);
    return;
  }
  if (!page) return;
  // What was pressed on the board stays under the finger, however the panel above it grows.
  const onBoard = pressed?.closest(".market");
  const top = onBoard?.getBoundingClientRect().top;
  if (remember) history.pushState(null, "", url);
  show(page, fields(main()).filter((field) => field.name !== "move" && isEdited(field)));
  const market = document.querySelector(".market");
  if (onBoard && market) {
    scrollBy(0, market.getBoundingClientRect().top - top);
    (document.getElementById(pressed.id) ?? document.getElementById("outcome"))?.focus({ preventScroll: true });
  } else {
    showDraft();
  }
}

function showDraft() {
  const heading = document.getElementById("your-move");
  if (!heading) return;
  const { top } = heading.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) heading.scrollIntoView();
  heading.focus({ preventScroll: true });
}

function closeSheet() {
  const button = document.querySelector(".sheet:target [data-close]");
  if (!button) return;
  location.replace(button.href);
  document.getElementById(button.dataset.close).focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  if (event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const link = event.target.closest("a");
  const href = link?.getAttribute("href") ?? "";
  const besideSheet = document.querySelector(".sheet:target") && !event.target.closest(".sheet");
  if (link?.dataset.close || (besideSheet && !link)) {
    event.preventDefault();
    closeSheet();
  } else if (href.startsWith("?move=")) {
    event.preventDefault();
    draft(href, { pressed: link });
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeSheet();
});

document.addEventListener("submit", (event) => {
  if (event.submitter?.id !== "preview") return;
  event.preventDefault();
  draft(`?move=${encodeURIComponent(event.target.elements.move.value)}`);
});

addEventListener("popstate", () => {
  if (address() !== shown) draft(address(), { remember: false });
});

// Watching for the others' moves

function isBusy() {
  return main().hasAttribute("aria-busy") || fields(main()).some((field) =>
    field === document.activeElement && isEdited(field));
}

async function refresh() {
  const page = await fetchPage(address());
  if (!page || isBusy()) return;
  const typed = fields(main()).filter(isEdited);
  if (!typed.every((field) => twinOf(field, page))) return;
  const focused = document.activeElement.id;
  history.replaceState(null, "", page.finalAddress); // a new turn has a new address
  show(page, typed);
  document.getElementById(focused)?.focus({ preventScroll: true });
  wait = FIRST_WAIT;
}

async function poll() {
  const watched = main().querySelector("[data-watch][data-version]");
  wait = Math.min(wait * 1.3, LONGEST_WAIT);
  try {
    const response = watched && await fetch(watched.dataset.watch, { cache: "no-store" });
    const changed = response?.ok && (await response.text()).trim() !== watched.dataset.version;
    if (changed && !isBusy()) await refresh();
  } catch {
    // Offline for now: the next poll tries again.
  }
  schedule();
}

function schedule() {
  clearTimeout(timer);
  if (!document.hidden) timer = setTimeout(poll, wait);
}

document.addEventListener("visibilitychange", () => {
  wait = FIRST_WAIT;
  schedule();
});
schedule();

// Asks now and then whether anything has changed, which is cheap, and only then for the page.

import { isLoading, show } from "./drafts.js";
import { isSending } from "./forms.js";
import { address, ask, fetchPage, main } from "./redraw.js";

const SOON = 1500; // after a change, as the bot answers at once
const AT_REST = 6000;

let wait = SOON;
let timer;

async function catchUp() {
  const watched = main().querySelector("[data-watch]");
  if (!watched) return;
  const response = await ask(watched.dataset.watch);
  if (!response) return;
  if (response.status === 403) location.reload(); // the link was revoked, or its owner signed out
  if (!response.ok || (await response.text()) === watched.dataset.version) return;
  wait = SOON;
  const asked = address();
  const wanted = new URL(location);
  wanted.searchParams.delete("done");
  const { page, url } = await fetchPage(wanted);
  if (isLoading() || isSending() || asked !== address()) return;
  history.replaceState(history.state, "", url + location.hash); // a new turn has a new address
  show(page);
}

async function poll() {
  wait = Math.min(wait * 1.3, AT_REST);
  await catchUp().catch(() => {}); // offline for now
  clearTimeout(timer);
  timer = setTimeout(poll, wait);
}

document.addEventListener("visibilitychange", () => document.hidden || poll());
timer = setTimeout(poll, wait);

// With no network, a press leaves the page as it is, and the page says why.

let isDown = false;

export function noteConnection(works) {
  isDown = !works;
  document.getElementById("offline").hidden = works;
}

async function holdBack(event, again) {
  if (navigator.onLine && !isDown) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const icon = document.querySelector("link[rel=icon]").href;
  const answer = await fetch(icon, { cache: "no-store", signal: AbortSignal.timeout(8000) }).catch(() => null);
  noteConnection(Boolean(answer?.ok) && navigator.onLine);
  if (!isDown) again();
}

addEventListener("submit", (event) => holdBack(event, () => event.target.requestSubmit(event.submitter)), true);

addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([href^='#'], [href^='mailto:'])");
  if (link) holdBack(event, () => link.click());
}, true);

addEventListener("online", () => noteConnection(true));

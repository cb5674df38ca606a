// For a moment the page takes no press, so that a double tap cannot land on what has just appeared.
// style.css does that by itself for a new page; this does it again after a change.

export function raiseShields() {
  for (const shield of document.querySelectorAll(".shield")) shield.replaceWith(shield.cloneNode());
}

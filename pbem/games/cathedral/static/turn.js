// Previews a typed move in place, and keeps the dock from covering the page.

import { draft } from "../../drafts.js";
import { isEdited } from "../../typing.js";

document.addEventListener("submit", (event) => {
  const box = document.getElementById("move");
  const pressed = event.submitter?.id;
  if (pressed === "preview" || (pressed === "play-button" && isEdited(box))) {
    event.preventDefault();
    draft(`?move=${encodeURIComponent(box.value)}`);
  }
});

// The page leaves room for the dock, however much that has to say.
function leaveRoomForDock() {
  const height = document.getElementById("dock")?.offsetHeight ?? 0;
  document.documentElement.style.setProperty("--dock", `${height}px`);
}

leaveRoomForDock();
addEventListener("resize", leaveRoomForDock);
document.addEventListener("redrawn", leaveRoomForDock);

// Steps through a game in place. Without this, the same links and form load each page.

import { show } from "./drafts.js";
import { fetchPage } from "./redraw.js";
import { openSheet } from "./sheets.js";

const slider = document.getElementById("slider");
const STEPS = { ArrowLeft: -1, ArrowRight: 1, earlier: -1, later: 1 };

let isLoading = false;

// One request at a time, and then the latest wish, so a fast slide skips the moves in between.
async function followSlider() {
  slider.form.querySelector("output").value = `${slider.value}/${slider.max}`;
  if (isLoading || slider.value === slider.defaultValue) return;
  isLoading = true;
  const url = `?after=${slider.value}`;
  const answer = await fetchPage(url).catch(() => location.assign(url));
  isLoading = false;
  const wanted = answer ? slider.value : slider.defaultValue;
  if (answer) {
    history.replaceState(history.state, "", url + location.hash);
    show(answer.page);
  }
  slider.value = wanted;
  followSlider();
}

function step(event, by) {
  if (!by || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  slider.valueAsNumber += by;
  followSlider();
}

slider.addEventListener("input", followSlider);
slider.form.addEventListener("click", (event) => step(event, STEPS[event.target.id]));
document.addEventListener("keydown", (event) => openSheet() || step(event, STEPS[event.key]));

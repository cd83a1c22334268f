"use strict";

/** Outline the span under the pointer or the focus, in the target and in its source. */
function light(event) {
  for (const piece of document.querySelectorAll(".lit")) piece.classList.remove("lit");
  const link = event.target.closest("a");
  if (!link) return;
  const number = link.hash.match(/\d+$/)[0];
  for (const piece of link.closest("section").querySelectorAll(`[data-spans~="${number}"]`)) {
    piece.classList.add("lit");
  }
}

/** Bring a span's partner into view, and leave the page where it is if both are visible. */
function follow(event) {
  const link = event.target.closest("a");
  if (!link) return;
  event.preventDefault();
  document.getElementById(link.hash.slice(1)).scrollIntoView({ block: "nearest" });
}

document.addEventListener("mouseover", light);
document.addEventListener("focusin", light);
document.addEventListener("click", follow);

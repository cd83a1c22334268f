"use strict";
// Building elements, and putting numbers and text in them.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/gu;
const NUMBERS = new Intl.NumberFormat("en");

function byId(id) {
  return document.getElementById(id);
}

// Strings among the children become text nodes, so corpus text is never read as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function cell(content, className = "") {
  return make("td", { className }, content);
}

function tableRow(cells) {
  return make("tr", {}, ...cells);
}

function shown(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return value ?? "";
  if (Number.isInteger(value)) return NUMBERS.format(value);
  return Math.abs(value) < 0.01 ? value.toExponential(1) : value.toFixed(2);
}

function counted(count, noun) {
  return `${shown(count)} ${noun}${count === 1 ? "" : "s"}`;
}

// Not `dir="auto"`, which goes by the first letter: a Hebrew sentence may open with a Latin name.
function directionOf(text) {
  const letters = text.replace(/\P{L}/gu, "");
  return 3 * (letters.match(RIGHT_TO_LEFT)?.length ?? 0) > letters.length ? "rtl" : "ltr";
}

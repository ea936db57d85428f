// Moving among hits and passages by click or key, marking, and quoting a selection.
"use strict";

const jumps = [...document.querySelectorAll(".jumps a")];
const currentHit = document.querySelector(".hit[aria-current]");
const quoteForm = document.getElementById("quote");
let place = -1;

for (const pane of document.querySelectorAll("#set-up, #hits")) {
  const key = location.pathname + pane.id;
  pane.scrollTop = sessionStorage[key] || 0;
  pane.addEventListener("scroll", () => (sessionStorage[key] = pane.scrollTop));
}
currentHit?.scrollIntoView({ block: "nearest" });

function showPassage(number) {
  if (!jumps.length) return;
  place = (number + jumps.length) % jumps.length;
  const row = jumps[place].textContent;
  jumps.forEach((jump, at) => jump.toggleAttribute("aria-current", at === place));
  for (const span of document.querySelectorAll(".quoted")) {
    span.classList.toggle("shown", span.dataset.rows.split(" ").includes(row));
  }
  document.getElementById("current").textContent = jumps[place].dataset.feature;
  quoteForm.elements.row.value = row;
  document.getElementById(`passage-${row}`)?.scrollIntoView({ block: "center" });
}

jumps.forEach((jump, at) => {
  jump.addEventListener("click", (event) => {
    event.preventDefault();
    showPassage(at);
  });
  if (jump.hash === location.hash) showPassage(at);
});

for (const hit of document.querySelectorAll(".hit")) {
  hit.addEventListener("click", ({ target }) => {
    if (!target.closest("a") && getSelection().isCollapsed) hit.querySelector("a").click();
  });
}

document.getElementById("assessment")?.addEventListener("change", ({ currentTarget }) => {
  if (currentHit) currentHit.dataset.mark = currentTarget.elements.mark.value;
});

const mark = (value) => () => document.querySelector(`#assessment [value="${value}"]`)?.click();
const open = (hit) => hit?.matches(".hit") && hit.querySelector("a").click();
const keys = {
  j: () => open(currentHit ? currentHit.nextElementSibling : document.querySelector(".hit")),
  k: () => open(currentHit?.previousElementSibling),
  n: () => showPassage(place + 1),
  p: () => showPassage(Math.max(place, 0) - 1),
  x: mark("X"),
  y: mark("Y"),
  a: mark("A"),
  i: mark("irrelevant"),
};
document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (!isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) keys[event.key.toLowerCase()]?.();
});

// The server counts characters, where JavaScript counts UTF-16 units.
function offsetIn(span, node, offset, otherwise) {
  const inside = node.parentElement === span ? [...node.data.slice(0, offset)].length : otherwise;
  return Number(span.dataset.at) + inside;
}

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  if (!quoteForm || selection.isCollapsed || !selection.rangeCount) return;
  const range = selection.getRangeAt(0);
  const field = range.startContainer.parentElement.closest("[data-field]");
  const spans = [...(field?.querySelectorAll("[data-at]") || [])].filter((span) => range.intersectsNode(span));
  if (!spans.length) return;
  const last = spans.at(-1);
  const start = offsetIn(spans[0], range.startContainer, range.startOffset, 0);
  const end = offsetIn(last, range.endContainer, range.endOffset, [...last.textContent].length);
  quoteForm.elements.passage.value = `${field.dataset.field}:${start}:${end}`;
  quoteForm.hidden = false;
});

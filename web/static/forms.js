// Sends every form in the background, one at a time, each with the version of the matter that the last one left.
// A refusal is shown above the page, which keeps what was typed.
"use strict";

const page = document.body.dataset;
const statusLine = document.getElementById("status");
const errorLine = document.getElementById("error");
const unsaved = new Map();
let queue = Promise.resolve();
let waiting = 0;

function request(url, data, onProgress) {
  return new Promise((resolve) => {
    const call = new XMLHttpRequest();
    call.open("POST", url);
    call.responseType = "json";
    call.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    call.onloadend = () => resolve(call.response || { error: page.unreachable });
    call.send(data);
  });
}

function showError(text) {
  errorLine.textContent = text || "";
  errorLine.hidden = !text;
}

function go(address) {
  const target = new URL(address, location.href);
  const isHere = target.pathname === location.pathname && target.search === location.search;
  if (!isHere) return location.assign(target);
  history.replaceState(null, "", target);
  location.reload();
}

async function post(form, data, isQuiet) {
  // A search must not run on the settings from before one that was refused.
  if ("needsSaved" in form.dataset && unsaved.size) return showError([...unsaved.values()][0]);
  const began = Date.now();
  let sent = 1;
  const tick = () => {
    const seconds = Math.round((Date.now() - began) / 1000);
    const extent = sent < 1 ? `${Math.round(sent * 100)}%` : seconds ? `${seconds} s` : "";
    statusLine.textContent = `${form.dataset.busy || page.busy} ${extent}`;
  };
  const timer = setInterval(tick, 500);
  tick();
  document.body.classList.toggle("busy", !isQuiet);
  data.set("version", page.version);
  const answer = await request(form.getAttribute("action"), data, (share) => (sent = share));
  clearInterval(timer);
  if (answer.version) page.version = answer.version;
  if (isQuiet) answer.error ? unsaved.set(form, answer.error) : unsaved.delete(form);
  showError(answer.error || [...unsaved.values()][0]);
  if (answer.location) return answer.location;
  document.body.classList.remove("busy");
  statusLine.textContent = answer.error ? "" : page.saved;
  if (!answer.error && form.dataset.auto === "stale") document.getElementById("stale")?.removeAttribute("hidden");
}

function send(form, button) {
  const data = new FormData(form, button);
  if (button?.value === "split") data.set("head", form.elements.text.value.slice(0, form.elements.text.selectionStart));
  waiting += 1;
  queue = queue.then(async () => {
    const address = await post(form, data, "auto" in form.dataset && !button?.value);
    waiting -= 1;
    if (address) go(address);
  });
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const question = event.target.dataset.confirm;
  if (!question || confirm(question)) send(event.target, event.submitter);
});

document.addEventListener("change", ({ target }) => {
  if (target.form && "auto" in target.form.dataset) send(target.form);
});

// A link waits for what is being saved.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/']:not([download])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  queue.then(() => {
    statusLine.textContent = page.busy;
    location.assign(link.href);
  });
});

addEventListener("beforeunload", (event) => {
  if (waiting || unsaved.size) event.preventDefault();
});

async function followUploads() {
  const live = document.querySelector("#live[data-running]");
  if (!live) return;
  try {
    const text = await (await fetch(location.pathname)).text();
    live.replaceWith(new DOMParser().parseFromString(text, "text/html").getElementById("live") || live);
  } catch {
    showError(page.unreachable);
  }
  setTimeout(followUploads, 1000);
}
setTimeout(followUploads, 500);

// The server draws each part of the page. This fetches the parts, and sends the forms.
import { $, ask } from "./shared.js";

const latest = {};
let stamp, isTyping = false, isSaving = false;

// Draws a part, unless a later request for it has been made meanwhile.
async function draw(id, path) {
  const request = (latest[id] = path ? ask(`queue/${path}`) : Promise.resolve({ html: "" }));
  const { html } = await request;
  if (latest[id] === request && $(id).drawn !== html) $(id).innerHTML = $(id).drawn = html;
  for (const link of $("list").querySelectorAll(".open a")) {
    link.ariaCurrent = link.hash === location.hash ? "true" : null;
  }
}

function drawEntry() {
  isTyping = false;
  return draw("entry", /^#(student|group)\?/.test(location.hash) ? location.hash.slice(1) : "");
}

const waiting = () => [...$("list").querySelectorAll(".open a")].map((link) => link.hash);

async function save(form) {
  const fields = new FormData(form);
  const body = { ...Object.fromEntries(fields), causes: fields.getAll("causes") };
  body.entries = fields.getAll("entries");
  body.points = body.points ? Number(body.points) : null;
  const before = waiting(), at = before.indexOf(location.hash);
  try {
    await ask(`queue/${form.dataset.to}`, body);
  } catch {
    // Show what has changed, and keep what was typed.
    await drawEntry();
    const again = form.dataset.to !== "choose" && $("entry").querySelector(`[data-to="${form.dataset.to}"]`);
    for (const field of again ? again.querySelectorAll("select, input:not([type=hidden])") : []) {
      field.value = fields.get(field.name) ?? field.value;
    }
    isTyping = true;
    return;
  }
  await draw("list", "list");
  const left = waiting();
  if (at >= 0 && left.length && !left.includes(location.hash)) location.hash = left[at] ?? left[0];
  else await drawEntry();
}

addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isSaving) return;
  isSaving = true;
  await save(event.target).finally(() => (isSaving = false));
});
addEventListener("hashchange", () => drawEntry().then(() => scrollTo(0, 0)));
$("entry").addEventListener("input", () => (isTyping = true));
$("find").addEventListener("input", () => {
  const typed = $("find").value.trim();
  draw("found", typed && `find?${new URLSearchParams({ typed })}`);
});
$("find").addEventListener("keydown", (event) => {
  if (event.key === "Enter") $("found").querySelector("a")?.click();
});

async function follow() {
  const now = await fetch("queue/stamp").then((reply) => reply.json()).catch(() => ({ stamp }));
  if (now.stamp === stamp) return;
  stamp = now.stamp;
  await draw("list", "list");
  if (!location.hash && waiting().length) location.replace(waiting()[0]);
  else if (!isTyping) await drawEntry();
}
follow();
setInterval(follow, 1000);

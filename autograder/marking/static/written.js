// Turns keys and clicks into actions, which run one at a time and in order.
import { $, ask, complain } from "./shared.js";
import { draw } from "./written_view.js";

const tab = crypto.randomUUID();
const waiting = [];
let view = { question: $("question").value, answer: null };
let earlier = []; // the answers that Previous goes back through
let editing = {};

const about = () => ({
  tab,
  question: view.question,
  handle: view.answer?.handle ?? "",
  names: $("show-names").checked,
});
const address = (path, more) =>
  `written/${path}?asked=${encodeURIComponent(JSON.stringify({ ...about(), ...more }))}`;
const show = (reply) => draw((view = reply));
const open = async (more) => show(await ask(address("open", more)));
const send = async (path, more) => show(await ask(`written/${path}`, { ...about(), ...more }));

// After a refusal the keys that wait are dropped: they were typed for what did not happen.
async function act(action) {
  if (waiting.push(action) > 1) return;
  document.body.ariaBusy = true;
  while (waiting.length) {
    try {
      await waiting[0]();
      waiting.shift();
    } catch (error) {
      await open().catch(() => {});
      const dropped = waiting.splice(0).length > 1 ? " What you typed after that was ignored." : "";
      complain(error.message + dropped);
      $("problem").scrollIntoView({ block: "nearest" });
    }
  }
  document.body.ariaBusy = false;
}

async function mark(change) {
  if (!view.answer) throw new Error("No answer is open, so nothing was marked.");
  await send("mark", { ...view.answer.draft, ...change });
}

function toggle(id) {
  if (!id) throw new Error("The rubric has no item with that number.");
  const had = view.answer?.draft.items ?? [];
  // Partial items that cannot all be given together are levels, and one replaces another.
  const partial = view.rubric.filter((item) => item.points > 0 && item.points < view.worth);
  const areLevels = partial.reduce((sum, item) => sum + item.points, 0) > view.worth + 0.001;
  const isLevel = (id) => areLevels && view.rubric.find((item) => item.id === id)?.points >= 0;
  const kept = had.filter((each) => each !== id && !(isLevel(each) && isLevel(id)));
  const items = had.includes(id) ? kept : [...kept, id];
  return mark({ items, points: null });
}

function typePoints(text) {
  const points = Number(text.replace(",", "."));
  if (!Number.isFinite(points)) throw new Error(`“${text}” is not a number of points.`);
  return mark({ points });
}

const typeComment = (comment) =>
  mark({ comment }).catch(({ message }) => {
    throw new Error(`${message} This comment was not saved: “${comment}”`);
  });

async function remembering(move) {
  const left = view.answer?.handle;
  await move();
  complain("");
  if (left && left !== view.answer?.handle) earlier.push(left);
}

async function previous() {
  while (earlier.length && earlier.at(-1) === view.answer?.handle) earlier.pop();
  if (!earlier.length) throw new Error("This is the first answer that you opened.");
  await open({ handle: earlier.pop() });
  complain("");
}

const next = () => remembering(() => open({ next: true, marked_too: $("marked-too").checked }));
const share = (part) => () => mark({ items: [], points: view.worth * part });
const actions = {
  enter: next,
  arrowright: next,
  arrowleft: previous,
  f: share(1),
  h: share(0.5),
  0: share(0),
  k: () => mark({}),
  u: () => remembering(() => send("undo")),
  b: () => send("blanks"),
};
for (let n = 1; n <= 9; n++) actions[n] = () => toggle(view.rubric[n - 1]?.id);
const boxes = { p: $("points"), c: $("comment") };

document.addEventListener("keydown", (event) => {
  const { target } = event;
  // Some keyboards need Shift for the digits, so those go by their place.
  const key = /^Digit(\d)$/.exec(event.code)?.[1] ?? event.key?.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.closest("#editor")) return key === "escape" && closeEditor();
  if (target.matches("input:not([type=checkbox])")) {
    if (key === "escape" && target !== $("who")) target.value = target.dataset.was;
    if (key === "escape" || key === "enter") target.blur();
  } else if (!(key === "enter" && target.matches("a, button, summary, select"))) {
    if (!(key in boxes || key in actions)) return;
    event.preventDefault();
    if (key in boxes) boxes[key].focus();
    else if (!event.repeat) act(actions[key]);
  }
});

// A box is read when it is left. Going to another window does not leave it.
for (const box of Object.values(boxes)) {
  box.addEventListener("focus", () => {
    if ("was" in box.dataset) return;
    const known = box === boxes.c && !waiting.length && view.answer?.draft.comment;
    box.value = box.dataset.was = known || "";
    box.select();
  });
  box.addEventListener("blur", () => {
    if (document.activeElement === box) return;
    const text = box.value.trim();
    if (text !== box.dataset.was)
      act(() => (box === boxes.c ? typeComment(text) : typePoints(text)));
    box.value = "";
    delete box.dataset.was;
  });
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("button, summary, [type=checkbox]");
  if (!control || control.closest("#editor")) return;
  if (event.detail) control.blur(); // so that Enter still means Next
  const { key, item, edit } = control.dataset;
  if (key) act(actions[key]);
  else if (item) act(() => toggle(item));
  else if (edit) openEditor(view.rubric.find(({ id }) => id === edit));
  else if (control.id === "add") openEditor({});
  else if (control.closest("#usual")) act(() => mark({ comment: control.value }));
});

function openEditor({ id = "", text = "", points = "", replaces = [] }) {
  editing = { item: id, replaces };
  [$("item-text").value, $("item-points").value, $("editor").hidden] = [text, points, false];
  $("item-text").focus();
}

function closeEditor() {
  document.activeElement.blur();
  $("editor").hidden = true;
}

$("plots").addEventListener("click", ({ target }) => target.classList.toggle("large"));
$("cancel").addEventListener("click", closeEditor);
$("editor").addEventListener("submit", (event) => {
  event.preventDefault();
  const change = { ...editing, text: $("item-text").value, points: $("item-points").valueAsNumber };
  closeEditor();
  act(() =>
    send("item", change).catch((error) => {
      $("editor").hidden = false; // the text is still there to be mended or copied
      throw error;
    }),
  );
});

$("question").addEventListener("change", ({ target }) => {
  const question = (sessionStorage.question = target.value);
  target.blur();
  closeEditor();
  act(async () => {
    await ask(address("leave"));
    [view, earlier] = [{ question, answer: null }, []];
    await next();
  });
});
$("show-names").addEventListener("change", ({ target }) => {
  target.blur();
  act(open);
});
$("marked-too").addEventListener("change", ({ target }) => {
  target.blur();
  act(() => view.answer || next());
});

// Renewing the lease draws nothing: a mark must be made in sight of what it replaces.
setInterval(() => view.answer && !waiting.length && act(() => ask(address("open"))), 20_000);
addEventListener("pagehide", () => fetch(address("leave"), { keepalive: true }).catch(() => {}));

if ([...$("question").options].some(({ value }) => value === sessionStorage.question))
  view.question = $("question").value = sessionStorage.question;
if (!$("who").value) $("who").focus();
act(next);

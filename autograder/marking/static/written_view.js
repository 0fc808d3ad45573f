// Draws what the server last said. It leaves the boxes alone, since someone may be typing.
import { $ } from "./shared.js";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// What has not changed is kept, so that a click or a selection in progress is not lost.
const drawn = {};
function fill(id, values, make) {
  const now = JSON.stringify(values);
  if (drawn[id] !== now) $(id).replaceChildren(...values.map(make));
  drawn[id] = now;
}

function itemRow(item, index) {
  const toggle = element(
    "button",
    {},
    index < 9 ? element("kbd", {}, index + 1) : element("span"),
    element("b", {}, item.points > 0 ? `+${item.points}` : item.points),
    element("span", { innerHTML: item.html }),
  );
  const edit = element("button", { className: "edit" }, "Edit");
  toggle.dataset.item = edit.dataset.edit = item.id;
  return element("div", { className: "item" }, toggle, edit);
}

export function draw({ question, worth, rubric, comments, count, done, blanks, answer }) {
  for (const prompt of document.querySelectorAll("[data-prompt]"))
    prompt.hidden = prompt.dataset.prompt !== question;
  Object.assign($("bar-done"), { max: count || 1, value: done });
  $("progress").textContent = `${done} of ${count} marked`;
  $("blanks").hidden = !blanks;
  $("blank-count").textContent = blanks;

  const end = done === count ? "Every answer is marked" : "No answer is open";
  const hint = done === count ? "" : "Other markers may have the rest. Press Enter to look again.";
  $("names").textContent = answer ? answer.names || "Answer" : end;
  const html = answer?.html.trim() || `<p class="soft">${answer ? "No answer was found." : hint}</p>`;
  fill("answer", [html], (innerHTML) => element("div", { innerHTML }));
  fill("plots", answer?.plots ?? [], (src) => element("img", { src, alt: "The student's plot" }));
  fill("notices", answer?.notices ?? [], (text) => element("p", { className: "notice" }, text));
  fill("by", answer?.by ?? [], (text) => element("div", {}, text));
  if ($("sheet").dataset.handle !== (answer?.handle ?? "")) {
    $("sheet").dataset.handle = answer?.handle ?? "";
    if ($("sheet").getBoundingClientRect().top < 0) $("sheet").scrollIntoView();
  }

  const { items = [], points = null, comment = "" } = answer?.draft ?? {};
  const typed = points !== null && items.length ? ", typed in place of the items" : "";
  $("score").textContent = `${answer?.points ?? "–"} of ${worth} points${typed}`;
  const sum = rubric.reduce((sum, item) => sum + (items.includes(item.id) ? item.points : 0), 0);
  $("too-much").hidden = points !== null || sum < worth + 0.001;
  fill("rubric", rubric, itemRow);
  for (const toggle of document.querySelectorAll("[data-item]"))
    toggle.setAttribute("aria-pressed", items.includes(toggle.dataset.item));
  Object.assign($("given"), { textContent: comment, hidden: !comment });
  fill("comments", comments, (value) => element("option", { value }));
  fill("usual", comments.slice(0, 4), (value) => element("button", { value, title: value }, value));
}

// Rows are hidden rather than laid out, so that a class of thousands opens at once.
const PAGE = 100;
const byId = (id) => document.getElementById(id);
// These letters have no accent to strip, so each is spelled as people type it.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const fold = (text) => text.replace(/['’‘ʼʻ`´]/g, "").normalize("NFKD").toLowerCase()
  .replace(/\p{M}/gu, "").replace(/[^ -~]/g, (letter) => PLAIN[letter] ?? letter);
const body = byId("students").querySelector("tbody");
const rows = [...body.rows];
const folds = [...document.querySelectorAll("details")];
const NO_FILTER = { tag: "", title: "", questions: "" };
// What the reader has chosen is kept in the browser's history, so that Back returns to it.
const view = history.state ?? { filter: NO_FILTER, search: "", limit: PAGE, sorts: [] };
let texts;

function remember() {
  view.open = folds.map((each) => each.open);
  history.replaceState(view, "");
}

// Under a filter, a row's link to the code goes to the question that the filter is about.
function aim(row) {
  const link = row.querySelector(".code");
  if (!link) return;
  const lost = [...row.querySelectorAll("[data-question]")];
  const named = lost.filter((each) => view.filter.questions.split(" ").includes(each.dataset.question));
  const ids = (view.filter.ids ?? "").split(" ");
  const own = named.find((each) => each.dataset.ids.split(" ").some((id) => ids.includes(id)));
  link.hash = (own ?? named[0])?.dataset.question ?? view.filter.questions.split(" ")[0];
}

function update() {
  const { filter: { tag, title }, search, limit } = view;
  const words = fold(search).split(/\s+/).filter(Boolean);
  if (words.length) texts ??= new Map(rows.map((row) => [row, fold(row.textContent)]));
  let found = 0;
  for (const row of rows) {
    const fits = (!tag || row.dataset.tags.split(" ").includes(tag)) &&
      words.every((word) => texts.get(row).includes(word));
    row.hidden = !(fits && ++found <= limit);
    if (!row.hidden) aim(row);
  }
  byId("count").textContent = `${Math.min(found, limit)} of ${found} shown`;
  byId("more").hidden = found <= limit;
  byId("filter").hidden = !tag;
  byId("filter").textContent = `${title} ✕`;
}

function sortBy([column, sign]) {
  const collator = new Intl.Collator(undefined, { numeric: true });
  const text = (row) => row.cells[column].textContent;
  const value = (row) => (Number.isNaN(parseFloat(text(row))) ? -1 : parseFloat(text(row)));
  rows.sort((a, b) => sign * (column ? value(a) - value(b) : collator.compare(text(a), text(b))));
  body.append(...rows);
}

document.addEventListener("click", ({ target }) => {
  const control = target.closest("[data-tag], button");
  if (control?.id === "more") view.limit = rows.length;
  else if (control?.closest("th")) {
    const column = control.parentElement.cellIndex;
    const sign = -(view.sorts.find(([each]) => each === column)?.[1] ?? -1);
    view.sorts = [...view.sorts.filter(([each]) => each !== column), [column, sign]];
    sortBy([column, sign]);
  } else if (control) {
    view.filter = { ...NO_FILTER, ...control.dataset, title: control.title };
    view.search = byId("search").value = "";
  }
  if (control) update();
  remember();
});
byId("search").addEventListener("input", ({ target }) => {
  view.search = target.value;
  update();
  remember();
});
addEventListener("hashchange", remember);
byId("search").value = view.search;
view.open?.forEach((open, at) => folds[at]?.toggleAttribute("open", open));
view.sorts.forEach(sortBy);
update();

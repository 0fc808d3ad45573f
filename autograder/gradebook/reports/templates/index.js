// Rows are hidden rather than laid out, so that a class of thousands opens at once.
const PAGE = 100;
const byId = (id) => document.getElementById(id);
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const body = byId("students").querySelector("tbody");
const rows = [...body.rows];
let tag = "", limit = PAGE, texts;

function update() {
  const words = fold(byId("search").value).split(/\s+/).filter(Boolean);
  if (words.length) texts ??= new Map(rows.map((row) => [row, fold(row.textContent)]));
  let found = 0;
  for (const row of rows) {
    const fits = (!tag || row.dataset.tags.split(" ").includes(tag)) &&
      words.every((word) => texts.get(row).includes(word));
    row.hidden = !(fits && ++found <= limit);
  }
  byId("count").textContent = `${Math.min(found, limit)} of ${found} shown`;
  byId("more").hidden = found <= limit;
  byId("filter").hidden = !tag;
}

function sortBy(button) {
  const column = button.parentElement.cellIndex;
  const sign = (button.dataset.sign = button.dataset.sign === "1" ? -1 : 1);
  const collator = new Intl.Collator(undefined, { numeric: true });
  const text = (row) => row.cells[column].textContent;
  const value = (row) => (Number.isNaN(parseFloat(text(row))) ? -1 : parseFloat(text(row)));
  rows.sort((a, b) => sign * (column ? value(a) - value(b) : collator.compare(text(a), text(b))));
  body.append(...rows);
}

document.addEventListener("click", ({ target }) => {
  const control = target.closest("[data-tag], button");
  if (!control) return;
  if (control.id === "more") limit = Infinity;
  else if (control.closest("th")) sortBy(control);
  else {
    tag = control.dataset.tag;
    byId("search").value = "";
    byId("filter").textContent = `${control.title} ✕`;
  }
  update();
});
byId("search").addEventListener("input", update);
update();

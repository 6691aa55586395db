"use strict";
// Without this script the page still shows everything, with every finding open.
document.body.classList.add("scripted");
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Each row is a tbody, so that a finding's details move with it.
function sortBy(heading) {
  const table = heading.closest("table");
  const descending = heading.getAttribute("aria-sort") === "ascending";
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const valueOf = (body) => {
    const cell = body.rows[0].cells[heading.cellIndex];
    return cell.dataset.value ?? cell.textContent;
  };
  const compare = (first, second) => first - second || first.localeCompare(second);
  const bodies = [...table.tBodies];
  bodies.sort((one, other) => compare(valueOf(one), valueOf(other)) * (descending ? -1 : 1));
  table.append(...bodies);
}

function filterFindings() {
  const words = document.getElementById("search").value.toLowerCase().split(/\s+/);
  const kinds = all('.filters [aria-pressed="true"]').map((button) => button.dataset.kind);
  const choices = all(".filters select").filter((select) => select.value);
  const findings = all(".finding");
  for (const finding of findings) {
    const text = finding.dataset.text.toLowerCase();
    const kindFits = !kinds.length || kinds.includes(finding.dataset.kind);
    const fits = ({ name, value }) =>
      finding.dataset[name] === value || finding.dataset[name].split(" ").includes(value);
    finding.hidden = !kindFits || !choices.every(fits) || !words.every((word) => text.includes(word));
  }
  const shown = findings.filter((finding) => !finding.hidden).length;
  document.getElementById("shown").value = `${shown} of ${findings.length}`;
}

function setOpen(finding, open) {
  finding.classList.toggle("open", open);
  finding.querySelector("[aria-expanded]").setAttribute("aria-expanded", open);
}

function openLinkedFinding() {
  const finding = document.getElementById(location.hash.slice(1));
  if (finding?.classList.contains("finding")) setOpen(finding, true);
}

function on(event, selector, action) {
  for (const element of all(selector)) element.addEventListener(event, () => action(element));
}

on("click", ".sortable > thead th", sortBy);
on("input", "#search", filterFindings);
on("change", ".filters select", filterFindings);
on("click", ".filters .kind", (button) => {
  button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
  filterFindings();
});
on("click", ".summary", (row) => {
  const finding = row.parentElement;
  setOpen(finding, !finding.classList.contains("open"));
  if (finding.classList.contains("open")) history.replaceState(null, "", `#${finding.id}`);
});
on("change", ".whole", (box) => box.closest(".change").classList.toggle("all", box.checked));
on("click", ".copy", (button) => {
  const text = button.nextElementSibling;
  getSelection().selectAllChildren(text);
  navigator.clipboard?.writeText(`${text.textContent}\n`);
});
addEventListener("hashchange", openLinkedFinding);
openLinkedFinding();

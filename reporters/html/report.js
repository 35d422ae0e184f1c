"use strict";
const form = document.getElementById("filters");
const controls = form.elements;
const files = [...document.querySelectorAll(".file")].map((section) => {
  const path = section.querySelector("h3").textContent;
  const findings = [...section.querySelectorAll(".finding")].map((element) => ({
    element,
    words: `${path} ${element.textContent}`.toLowerCase(),
  }));
  return { section, path, findings };
});
const elements = files.flatMap((file) => file.findings.map((finding) => finding.element));

function addOptions(select, values) {
  for (const value of [...new Set(values)].sort()) select.add(new Option(value, value));
}

function filter() {
  const wanted = controls.words.value.toLowerCase().split(/\s+/);
  const [rule, file] = [controls.rule.value, controls.file.value];
  const allows = (name) => controls[name].checked;
  const shows = { error: allows("error"), warning: allows("warning"), note: allows("note") };
  const onlyFixable = allows("fixable");
  for (const { section, path, findings } of files) {
    for (const { element, words } of findings) {
      element.hidden = !(
        shows[element.dataset.severity] &&
        (!rule || rule === element.dataset.rule) &&
        (!file || file === path) &&
        (!onlyFixable || "fixable" in element.dataset) &&
        wanted.every((word) => words.includes(word))
      );
    }
    section.hidden = findings.every(({ element }) => element.hidden);
  }
  const shown = elements.filter((element) => !element.hidden).length;
  controls.count.value = `${shown} of ${elements.length}`;
}

// Each rule is explained once in the page, and copied into a finding when that is unfolded.
function explain(element) {
  const prose = document.getElementById(element.dataset.rule)?.querySelector(".prose");
  if (prose && element.open && !element.querySelector(".prose"))
    element.querySelector(".why").before(prose.cloneNode(true));
}

addOptions(controls.rule, elements.map((element) => element.dataset.rule));
addOptions(controls.file, files.map((file) => file.path));
for (const element of elements) {
  element.addEventListener("toggle", () => explain(element));
  explain(element);
}
controls.unfold.addEventListener("click", () => {
  const opens = controls.unfold.textContent === "Unfold all";
  for (const element of elements) element.open = opens && !element.hidden;
  controls.unfold.textContent = opens ? "Fold all" : "Unfold all";
});
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
if (elements.every((element) => element.open)) controls.unfold.textContent = "Fold all";
form.hidden = false;
filter();

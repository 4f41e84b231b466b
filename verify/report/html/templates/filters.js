// The filters of the table and of the errata.
const filters = document.forms.filters;
const { words, show, mark, section, unfold } = filters.elements;
const entries = all(".entry");
const openedByFilter = new Set();
const KINDS = { th: "theorem", le: "lemma", co: "corollary", pr: "proposition", de: "definition", eq: "eq" };
const NUMBERED = /\b(thm|theorem|lem|lemma|cor|corollary|prop|proposition|def|definition|eqn?|equation)\b[\s.(-]*(\d+)\)?/g;
const LETTERS = { λ: "lam", lambda: "lam", η: "eta", μ: "mu", γ: "gamma", σ: "sigma", φ: "phi", α: "alpha", β: "beta", errata: "erratum", misprints: "misprint" };

// One spelling for "Thm 8", "Theorem 8" and "theorem-8", and for Cesàro and Cesaro.
const spelt = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/[–—]/g, "-")
  .replace(NUMBERED, (_, kind, number) => `${KINDS[kind.slice(0, 2)]}-${number}`)
  .replace(/^\s*\((\d+)\)\s*$/, "eq-$1")
  .replace(/\p{L}+/gu, (word) => (Object.hasOwn(LETTERS, word) ? LETTERS[word] : word));

const texts = new Map(entries.map((row) => {
  const heading = one(":scope > h3", row.closest(".section"))?.textContent ?? "";
  const own = ["summary b", ".title", ".badge"].map((part) => one(part, row).textContent);
  return [row, spelt([...own, heading, row.dataset.text].join(" "))];
}));

// A word that ends in a digit is a whole number: eq-29 is not eq-290.
function pattern(word) {
  const result = /^(?:theorem|lemma|corollary|proposition)(-\d+)$/.exec(word);
  // Results share one numbering, so a reader may have the kind wrong.
  if (result && !document.getElementById(word)) return new RegExp(`^(?!eq)[a-z]+${result[1]}(?!\\d)`);
  const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`${/^\d/.test(word) ? "(?<!\\d)" : ""}${literal}${/\d$/.test(word) ? "(?!\\d)" : ""}`);
}

function filter() {
  const wanted = spelt(words.value).split(/\s+/).filter(Boolean).map(pattern);
  const groups = all(".section");
  const deep = wanted.length > 0 || mark.value === "unchecked";
  const fits = (row) =>
    (!section.value || row.closest(".section") === groups[section.value]) &&
    (!mark.value || row.dataset.mark === mark.value) &&
    wanted.every((word) => word.test(texts.get(row)));
  const scope = { "": deep ? "*" : ":not(.minor)", results: ".result", errata: ".wrong", all: "*" }[show.value];
  const matches = (row) => row.matches(scope) && fits(row);
  const narrowed = wanted.length > 0 || mark.value !== "" || show.value === "errata";
  for (const element of openedByFilter) element.open = false;
  openedByFilter.clear();
  const open = (element) => {
    if (!element.open) openedByFilter.add(element);
    element.open = true;
  };

  let count = 0;
  for (const group of groups) {
    const rows = all(":scope > .entry", group);
    for (const row of rows) {
      const inner = all(".entry", row);
      const own = matches(row);
      const found = inner.filter(matches);
      row.hidden = !own && found.length === 0;
      row.classList.toggle("only-steps", !own && found.length > 0);
      for (const step of inner) step.hidden = found.length > 0 && !found.includes(step);
      if (found.length > 0 && (!own || narrowed || show.value === "all")) open(row);
      count += own + found.length;
    }
    group.hidden = rows.every((row) => row.hidden);
  }
  one("output", filters).textContent = count ? counted(count, "entry", "entries") : "Nothing matches.";

  const errata = all(".erratum");
  for (const erratum of errata) {
    const row = document.getElementById(erratum.id.replace("erratum:", ""));
    erratum.hidden = !fits(row) || (show.value === "results" && !row.matches(".result"));
  }
  for (const kind of all("[id='report:errata'] .kind")) {
    const left = all(".erratum:not([hidden])", kind).length;
    one("small", kind).textContent = left;
    kind.hidden = left === 0;
    if (left > 0 && narrowed) open(kind);
  }
  const left = errata.filter((erratum) => !erratum.hidden).length;
  for (const note of all(".filtered")) {
    note.hidden = left === errata.length;
    one("span", note).textContent = `The filters leave ${left} of ${errata.length}.`;
  }
  for (const button of all("button[name=clear]")) {
    button.disabled = [words, show, mark, section].every((control) => !control.value);
  }
  labelUnfold();
}

function clearFilters() {
  filters.reset();
  filter();
}

const topRows = () => all(".section > .entry:not([hidden])");
const allOpen = () => topRows().length > 0 && topRows().every((row) => row.open);
function labelUnfold() {
  unfold.textContent = allOpen() ? "Close all" : "Open all";
}

let labelling = 0;
addEventListener("toggle", () => {
  cancelAnimationFrame(labelling);
  labelling = requestAnimationFrame(labelUnfold);
}, true);
filters.addEventListener("input", filter);
addEventListener("submit", (event) => event.preventDefault());
for (const button of all("button[name=clear]")) button.addEventListener("click", clearFilters);
unfold.addEventListener("click", () => {
  const opening = !allOpen();
  for (const row of opening ? topRows() : entries) row.open = opening;
  labelUnfold();
});
addEventListener("keydown", (event) => {
  const typing = event.target.closest("input, select") || event.ctrlKey || event.metaKey;
  if (event.key === "/" && !typing) {
    event.preventDefault();
    words.focus();
  }
});

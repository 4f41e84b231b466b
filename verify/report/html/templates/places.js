// Links, Back and printing. Each place in the history remembers its controls and what was open.
const controls = [words, show, mark, section, proof, chosen];
const foldable = all("details");
const numbered = (test) => foldable.flatMap((element, k) => (test(element) ? [k] : []));
history.scrollRestoration = "manual";

function remember() {
  history.replaceState({
    values: controls.map((control) => control.value),
    open: numbered((element) => element.open),
    byFilter: numbered((element) => openedByFilter.has(element)),
    top: scrollY,
  }, "");
}

function restore({ values, open, byFilter, top }) {
  controls.forEach((control, k) => {
    control.value = values[k];
    if (control.selectedIndex < 0) control.selectedIndex = 0; // the report was written anew
  });
  filter();
  choose();
  foldable.forEach((element, k) => { element.open = open.includes(k); });
  openedByFilter.clear();
  for (const k of byFilter) if (foldable[k]) openedByFilter.add(foldable[k]);
  fit();
  scrollTo(0, top);
}

// A link opens what it points to. If a filter hides that, the filters give way.
function reveal(hash) {
  let target = null;
  try {
    target = document.getElementById(decodeURIComponent(hash.slice(1)));
  } catch {
    return; // a damaged address points to nothing
  }
  if (!target) return;
  const isHidden = () => target.closest("[hidden]") || target.matches(".only-steps");
  if (isHidden()) clearFilters();
  if (isHidden()) {
    show.value = "all";
    filter();
  }
  for (let place = target; place; place = place.parentElement) {
    if (place.tagName === "DETAILS") place.open = true;
    openedByFilter.delete(place);
  }
  fit();
  target.scrollIntoView();
  one(":scope > summary", target)?.focus({ preventScroll: true });
}

function arrive() {
  if (history.state) return restore(history.state);
  reveal(location.hash);
  remember();
}

addEventListener("popstate", arrive);
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  remember();
  if (link.dataset.choose) {
    [proof.value, chosen.value] = ["checked", link.dataset.choose];
    choose();
  }
  const hash = link.getAttribute("href");
  if (hash === location.hash) reveal(hash);
  else location.hash = hash;
});
// Browsers limit how often the history may be written.
let remembering = 0;
for (const type of ["input", "click", "scroll"]) {
  addEventListener(type, () => {
    clearTimeout(remembering);
    if (type === "scroll") remembering = setTimeout(remember, 200);
    else remember();
  });
}

// Paper cannot be unfolded.
let foldedBefore = [];
addEventListener("beforeprint", () => {
  foldedBefore = all("[id='report:errata'] .kind:not([open])");
  for (const kind of foldedBefore) kind.open = true;
});
addEventListener("afterprint", () => {
  for (const kind of foldedBefore) kind.open = false;
});

filter();
choose();
arrive();

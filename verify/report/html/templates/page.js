"use strict";
// The page can be read without this script. It adds the filters and the choice in the graph.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const one = (selector, root = document) => root.querySelector(selector);
  const make = (tag, ...children) => {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  };
  const counted = (count, noun, plural = `${noun}s`) => `${count} ${count === 1 ? noun : plural}`;
  document.documentElement.classList.add("script");

  // Most formulas come as text, with the number of their MathML in a table of shared parts.
  const parts = [];
  for (const part of JSON.parse(one("script.parts").textContent)) {
    parts.push(typeof part === "string" ? part : part.map((number) => parts[number]).join(""));
  }
  for (const formula of all("[data-f]")) {
    formula.innerHTML = parts[formula.dataset.f];
    formula.removeAttribute("data-f");
  }

  // The table.
  const form = one("form");
  const { words, mark, section, steps, unfold } = form.elements;
  const entries = all(".entry");
  const tokens = (text) => text.toLowerCase().split(/\s+/).filter(Boolean);
  const texts = new Map(entries.map((row) => [
    row, `${one("summary b", row).textContent} ${one(".title", row).textContent} ${row.dataset.text}`.toLowerCase(),
  ]));
  const openedByFilter = new Set();

  // A word that ends in a digit is a whole number: eq-29 is not eq-290.
  function pattern(word) {
    const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return new RegExp(`${/^\d/.test(word) ? "(?<!\\d)" : ""}${literal}${/\d$/.test(word) ? "(?!\\d)" : ""}`);
  }

  function filter() {
    const wanted = tokens(words.value).map(pattern);
    const deep = steps.checked || wanted.length > 0 || mark.value === "unchecked";
    const narrowed = wanted.length > 0 || mark.value !== "";
    const matches = (row) =>
      (deep || !row.classList.contains("minor")) &&
      (!mark.value || row.dataset.mark === mark.value) &&
      wanted.every((word) => word.test(texts.get(row)));
    for (const row of openedByFilter) row.open = false;
    openedByFilter.clear();
    let count = 0;
    all(".section").forEach((group, index) => {
      const chosen = !section.value || Number(section.value) === index;
      const rows = all(":scope > .entry", group);
      for (const row of rows) {
        const inner = all(".entry", row);
        const own = chosen && matches(row);
        const found = chosen ? inner.filter(matches) : [];
        const onlySteps = found.length > 0 && !own;
        row.hidden = !own && !onlySteps;
        row.classList.toggle("only-steps", onlySteps);
        for (const step of inner) step.hidden = onlySteps && !found.includes(step);
        if (found.length > 0 && !row.open && (onlySteps || (steps.checked && narrowed))) {
          row.open = true;
          openedByFilter.add(row);
        }
        count += own + found.length;
      }
      group.hidden = rows.every((row) => row.hidden);
    });
    one("output", form).textContent = count ? counted(count, "entry", "entries") : "Nothing matches.";
  }

  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  unfold.addEventListener("click", () => {
    const opening = unfold.textContent === "Open all";
    for (const row of opening ? all(".section > .entry:not([hidden])") : entries) row.open = opening;
    unfold.textContent = opening ? "Close all" : "Open all";
  });
  addEventListener("keydown", (event) => {
    const typing = event.target.closest("input, select") || event.ctrlKey || event.metaKey;
    if (event.key === "/" && !typing) {
      event.preventDefault();
      words.focus();
    }
  });

  // A link opens what it points to, even if a filter hides it.
  function reveal(hash) {
    let target = null;
    try {
      target = document.getElementById(decodeURIComponent(hash.slice(1)));
    } catch {
      return; // a damaged address points to nothing
    }
    if (!target) return;
    if (target.closest("[hidden]") || target.classList.contains("only-steps")) {
      form.reset();
      filter();
    }
    for (let place = target; place; place = place.parentElement) {
      place.hidden = false;
      if (place.tagName === "DETAILS") place.open = true;
      openedByFilter.delete(place);
    }
    target.scrollIntoView();
    one(":scope > summary", target)?.focus({ preventScroll: true });
  }

  // The graph.
  const links = JSON.parse(one("script.links").textContent);
  const uses = new Map(links.uses);
  const facts = new Map(links.facts);
  const chooser = one("select[name=chosen]");

  function linkTo(element, label) {
    const link = make("a", label);
    link.href = `#${encodeURIComponent(element.id)}`;
    return link;
  }

  function described(id) {
    const row = document.getElementById(id);
    const name = linkTo(row, one("summary b", row).textContent);
    return [name, " ", one(".badge", row).cloneNode(true), " ", one(".title", row).textContent];
  }

  function listed(heading, items, open) {
    if (items.length === 0) return "";
    const list = make("ul", ...items.map((item) => make("li", ...item)));
    const details = make("details", make("summary", heading), list);
    details.open = open;
    return details;
  }

  function choose(id) {
    chooser.value = id;
    const reached = new Set(id ? [id] : []);
    for (const user of reached) for (const used of uses.get(user) ?? []) reached.add(used);
    one(".graph").classList.toggle("choosing", id !== "");
    const nodes = new Set();
    for (const node of all(".node")) {
      nodes.add(node.dataset.choose);
      node.classList.toggle("lit", reached.has(node.dataset.choose));
      node.classList.toggle("chosen", node.dataset.choose === id);
    }
    for (const edge of all(".edge")) edge.classList.toggle("lit", reached.has(edge.dataset.user));
    if (!id) return one(".beneath").replaceChildren();

    const below = entries.map((row) => row.id).filter((other) => other !== id && reached.has(other));
    const results = below.filter((other) => nodes.has(other));
    const rest = below.filter((other) => !nodes.has(other));
    const known = all(".facts li");
    const assumed = facts.get(id).map((number) => [known[number].textContent.trim()]);
    one(".beneath").replaceChildren(
      make("p", ...described(id)),
      listed(`Rests on ${counted(results.length, "entry", "entries")} of the graph`, results.map(described), true),
      listed(`And on ${counted(rest.length, "step")} within them`, rest.map(described), false),
      listed(`And on ${counted(assumed.length, "fact")} taken without proof`, assumed, false),
      below.length ? "" : make("p", "Its check uses no other entry."),
    );
    const frame = one(".frame");
    const box = one(".node.chosen").getBoundingClientRect();
    const view = frame.getBoundingClientRect();
    if (box.left < view.left || box.right > view.right) {
      frame.scrollLeft += (box.left + box.right - view.left - view.right) / 2;
    }
  }

  // Where arrows cross, those of one node can be picked out.
  for (const type of ["pointerover", "focusin"]) {
    one(".frame").addEventListener(type, (event) => {
      const id = event.target.closest(".node")?.dataset.choose;
      for (const edge of all(".edge")) {
        edge.classList.toggle("near", edge.dataset.user === id || edge.dataset.used === id);
      }
    });
  }
  chooser.addEventListener("change", () => choose(chooser.value));
  addEventListener("hashchange", () => reveal(location.hash));
  addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (link?.classList.contains("node")) {
      event.preventDefault();
      choose(chooser.value === link.dataset.choose ? "" : link.dataset.choose);
    } else if (link?.dataset.choose) {
      choose(link.dataset.choose);
    } else if (link && link.hash === location.hash) {
      reveal(link.hash); // the address does not change, so no other event comes
    }
  });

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
  choose(chooser.value);
  reveal(location.hash);
})();

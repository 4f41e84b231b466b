// The graph.
const links = JSON.parse(one("script.links").textContent);
const facts = new Map(links.facts);
const { proof, chosen } = document.forms.graph.elements;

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

function choose() {
  const id = chosen.value;
  const uses = new Map(links[proof.value]);
  for (const frame of all(".frame")) frame.hidden = frame.dataset.proof !== proof.value;
  const frame = one(".frame:not([hidden])");
  const reached = new Set(id ? [id] : []);
  for (const user of reached) for (const used of uses.get(user) ?? []) reached.add(used);
  one(".graph", frame).classList.toggle("choosing", id !== "");
  const nodes = new Set();
  for (const node of all(".node", frame)) {
    nodes.add(node.dataset.id);
    node.classList.toggle("lit", reached.has(node.dataset.id));
    node.classList.toggle("chosen", node.dataset.id === id);
  }
  for (const edge of all(".edge", frame)) edge.classList.toggle("lit", reached.has(edge.dataset.user));
  if (!id) return one(".beneath").replaceChildren();

  const below = entries.map((row) => row.id).filter((other) => other !== id && reached.has(other));
  const results = below.filter((other) => nodes.has(other));
  const rest = below.filter((other) => !nodes.has(other));
  const known = all(".facts > li");
  const numbers = proof.value === "checked" ? facts.get(id) : [];
  const assumed = numbers.map((number) => [linkTo(known[number], one("b", known[number]).textContent)]);
  one(".beneath").replaceChildren(
    make("p", ...described(id)),
    listed(`Its ${proof.value} proof rests on ${counted(results.length, "entry", "entries")} of the graph`, results.map(described), true),
    listed(`And on ${counted(rest.length, "step")} within them`, rest.map(described), false),
    listed(`And on ${counted(assumed.length, "fact")} taken without proof`, assumed, false),
    below.length ? "" : make("p", `Its ${proof.value} proof uses no other entry.`),
  );
  const box = (one(".node.chosen", frame) ?? frame).getBoundingClientRect();
  const view = frame.getBoundingClientRect();
  if (box.left < view.left || box.right > view.right) {
    frame.scrollLeft += (box.left + box.right - view.left - view.right) / 2;
  }
}

// Where arrows cross, those of one node can be picked out.
for (const type of ["pointerover", "focusin"]) {
  one("[id='report:graph']").addEventListener(type, (event) => {
    const id = event.target.closest(".node")?.dataset.id;
    for (const edge of all(".edge")) {
      edge.classList.toggle("near", edge.dataset.user === id || edge.dataset.used === id);
    }
  });
}
document.forms.graph.addEventListener("input", choose);

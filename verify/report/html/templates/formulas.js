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

// A browser cannot break a fraction or a bracket, so a piece that is too wide is set smaller.
function fit() {
  const pieces = all("math").filter((piece) => piece.checkVisibility());
  for (const piece of pieces) piece.style.fontSize = "";
  const sizes = pieces.map((piece) => {
    let box = piece.parentElement;
    while (getComputedStyle(box).display === "inline" || box.tagName === "SPAN") box = box.parentElement;
    const { paddingLeft, paddingRight } = getComputedStyle(box);
    const room = box.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight) - 2;
    return parseFloat(getComputedStyle(piece).fontSize) * room / Math.max(piece.scrollWidth, piece.getBoundingClientRect().width);
  });
  pieces.forEach((piece, k) => {
    if (sizes[k] < parseFloat(getComputedStyle(piece).fontSize)) piece.style.fontSize = `${sizes[k] * 0.95}px`;
  });
}

let fitting = 0;
for (const type of ["toggle", "resize", "input", "load"]) {
  addEventListener(type, () => {
    cancelAnimationFrame(fitting);
    fitting = requestAnimationFrame(fit);
  }, true);
}

// The page's data, and small tools for its elements and keys.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);

function element(tag, properties = {}, children = []) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) made.append(child);
  return made;
}

/** The parts of a text, with each range such as 3-5, each cell and each option kept on one line. */
function unbroken(text) {
  const parts = text.split(/(--[a-z]{1,12}\b|\b\d{1,6}-\d{1,6}\b|\(-?\d{1,6}(?:, -?\d{1,6}){1,2}\))/);
  return parts.map((part, k) => (k % 2 ? element("span", { className: "whole" }, [part]) : part));
}
for (const plain of document.querySelectorAll("header p, p.note"))
  plain.replaceChildren(...unbroken(plain.textContent));

// A control keeps the keys that it uses itself only if it got the focus without a click.
let clicked = null;
addEventListener("pointerdown", ({ target }) => {
  clicked = target.closest("button, input, select");
});
addEventListener("keydown", ({ key }) => key === "Tab" && (clicked = null));

function onKey(key, action) {
  const ownedBy = key === " " ? "button, select" : key.length > 1 ? "input, select" : "select";
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.toLowerCase() !== key.toLowerCase()) return;
    if (event.target === clicked) clicked.blur();
    else if (event.target.closest(ownedBy)) return;
    event.preventDefault();
    action(event);
  });
}

/** Binds a button, and the keys that do the same. */
function onPress(id, keys, action) {
  byId(id).addEventListener("click", action);
  for (const key of keys) onKey(key, action);
}

const isOn = (id) => byId(id).getAttribute("aria-pressed") === "true";
const setOn = (id, on) => byId(id).setAttribute("aria-pressed", on);

function onSwitch(id, key, changed) {
  onPress(id, [key], () => {
    setOn(id, !isOn(id));
    changed();
  });
}

/** Calls `frame` with a share that grows to 1, then `done`. Returns a way to cancel it. */
function animate(milliseconds, frame, done = () => {}) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) {
    frame(1);
    const timer = setTimeout(done, milliseconds);
    return () => clearTimeout(timer);
  }
  const began = performance.now();
  let request;
  const tick = () => {
    const t = Math.min(1, (performance.now() - began) / milliseconds);
    frame(t * t * (3 - 2 * t));
    if (t < 1) request = requestAnimationFrame(tick);
    else done();
  };
  tick();
  return () => cancelAnimationFrame(request);
}

// The snake's page: draws the chain as it folds, and connects the controls.

const MARK = [40, 135, 255];
const CORD = [150, 142, 130];
const FAINT = 0.08;
const NUMBERED = 19; // the pixels that a cubelet needs to bear its number
const SPREAD = [0.7, 0.7, Math.min(0.5 * (data.size[0] + data.size[1]), 6)];

const scene = new Scene(byId("scene"), 0.5, 0.48);
const player = new Player(draw, announce);
const middle = data.size.map((side) => (side - 1) / 2);
let folding, chain, panel;
let exploded = 0;
let cancelExploding = () => {};

/** Moves a point away from the shape's middle, as far as the view is exploded. */
const spread = (point) => point.map((at, i) => at + (at - middle[i]) * SPREAD[i] * exploded);

function draw() {
  const { position } = player;
  const [step, t] = [Math.ceil(position), position % 1 || 1];
  const pose = chain.pose(position).map((one) => ({ ...one, centre: spread(one.centre) }));
  const lifted = Math.min(position, 1);
  scene.begin(0.5 * (1 - lifted));
  const [from, to] = [Math.max(0, step - 1), step].map(view);
  scene.look(between(from.focus, to.focus, t), from, to, t);
  if (position > 0) drawFloor(data.shape.map(spread), lifted);
  scene.paint(boxes(pose, position));
  if (step > stepsDone() && isOn("clear")) drawSwing(scene, chain, step, spread);
  if (isOn("numbers") && scene.scale < NUMBERED) tag(pose, step);
}

/** The whole flat chain; or the shape and a step's segment, all through its swing. */
function view(step) {
  const [first, last] = chain.span(step);
  const cells = chain.rests[step].map(spread);
  const around = (points) => points.flatMap((point) => corners([point], 0.75));
  if (step === 0) return { focus: plus(cells[0], [1, 1, 0], -0.7), ...scene.fit(around(cells)) };
  const tips = [1, 0.5].map((ago) => spread(chain.pose(step - ago)[last].centre));
  const shape = corners(data.shape.map(spread), step === player.last ? 0.75 : 1.15);
  const segment = around([cells[first], cells[last], ...(step > 1 ? tips : [])]);
  return { focus: cells[first], ...scene.fit([...shape, ...segment]) };
}

function tag(pose, step) {
  const centres = pose.map(({ centre }) => centre);
  const fifths = [...centres.keys()].filter((cubelet) => cubelet % 5 === 4);
  const cubelets = step === 0 ? [0, centres.length - 1, ...fifths] : [...chain.span(step), 0];
  drawTags(scene, centres, cubelets, { colour: themed("--on-accent"), ground: themed("--accent") });
}

/** The shape's footprint, with the nearer sides named as the steps name them. */
function drawFloor(target, alpha) {
  const [low, high] = bounds(corners(target, 0.5));
  const [[left, front], [right, back]] = [plus(low, [1, 1, 0], -0.2), plus(high, [1, 1, 0], 0.2)];
  const [[x, y], z] = [between(low, high, 0.5), low[2]];
  const outline = [
    [left, front, z],
    [right, front, z],
    [right, back, z],
    [left, back, z],
  ];
  const size = Math.max(0.26, 17 / scene.scale);
  const names = {
    front: [x, front - size, z],
    back: [x, back + size, z],
    left: [left - 1.6 * size, y, z],
    right: [right + 1.8 * size, y, z],
  };
  scene.pen.globalAlpha = alpha;
  scene.path(outline, { fill: themed("--floor"), stroke: themed("--floor"), width: 8 });
  for (const [name, point] of Object.entries(names)) {
    if (dot(minus(point, [x, y, z]), scene.near) < -0.1) continue;
    scene.write(name, point, [X, Y], { size, colour: themed("--muted"), room: Infinity });
  }
}

function boxes(pose, position) {
  const step = Math.ceil(position);
  const [first, last] = chain.span(step);
  const loose = (cubelet) => step > 0 && !folding.planned && cubelet > last;
  const solid = chain.rests[step].filter((_, cubelet) => !loose(cubelet)).map(spread);
  const cleared = isOn("clear") ? inTheWay(solid, [first, last], scene.near) : new Set();
  const faint = (cubelet) => loose(cubelet) || cleared.has(cubelet);
  const still = (cubelet) => !pose[cubelet].axes && !faint(cubelet);
  const taken = new Set(pose.filter((_, k) => still(k)).map(({ centre }) => String(centre)));
  const numbered = (cubelet, axis) => isOn("numbers") && !faint(cubelet) && (step || axis === 2);
  const cubelets = pose.map((one, cubelet) => ({
    ...one,
    ...WOODS[cubelet % 2],
    cubelet,
    size: [1, 1, 1],
    alpha: faint(cubelet) ? 1 - (1 - FAINT) * Math.min(position, 1) : 1,
    rim: first <= cubelet && cubelet <= last ? MARK : undefined,
    label: (axis) => numbered(cubelet, axis) && String(cubelet + 1),
    covered: (axis, sign) =>
      still(cubelet) && taken.has(String(plus(one.centre, [X, Y, Z][axis], sign))),
  }));
  if (exploded === 0) return cubelets;
  const held = pose.slice(0, solid.length).map(({ centre }) => centre);
  if (data.loop && position === player.last) held.push(held[0]);
  return [...cubelets, ...held.slice(1).map((centre, index) => cord(held[index], centre))];
}

/** The stretch of cord that shows between two cubelets. */
function cord(a, b) {
  const length = distance(a, b);
  const along = scaled(minus(b, a), 1 / length);
  const side = cross(along, Math.abs(along[2]) < 0.9 ? Z : X);
  const across = scaled(side, 1 / Math.hypot(...side));
  return {
    centre: between(a, b, 0.5),
    axes: [along, across, cross(along, across)],
    size: [length - 1, 0.11, 0.11],
    colour: CORD,
  };
}

/** The words for a toy that is partly folded come at the last step that is done. */
function announce(step) {
  const closing = data.loop && step === player.last ? ", which closes the loop" : "";
  const now = chain.steps[step - 1];
  const words = now ? worded(now) + closing : "The chain, laid flat.";
  const starting = folding && step === stepsDone();
  byId("words").textContent = starting ? folding.start : words;
  byId("words").classList.toggle("start", Boolean(starting));
  panel?.mark(step, chain.span(step), chain.rests[step]);
}

const stepsDone = () => [...chain.steps, {}].findIndex(({ mark }) => mark !== "done");

/** A finished folding gives way to a finished one, so that foldings are easy to compare. */
function choose(index) {
  const finished = player.step > 0 && player.step === player.last;
  folding = data.foldings[index];
  chain = new Chain((folding ?? data).runs, folding);
  panel = folding && new SnakePanel(folding, chain.steps, show);
  byId("caveat").textContent = folding?.caveat ?? "";
  player.load(chain.steps.length, 750, finished ? chain.steps.length : stepsDone());
}

/** On a phone the list is below the picture, which may have scrolled out of sight. */
function show(step) {
  player.go(step);
  document.querySelector(".stage").scrollIntoView({ block: "nearest" });
}

byId("chooser")?.addEventListener("change", ({ target }) => choose(target.selectedIndex));
onSwitch("numbers", "n", draw);
onSwitch("clear", "c", draw);
onSwitch("explode", "e", () => {
  const [from, to] = [exploded, Number(isOn("explode"))];
  cancelExploding();
  cancelExploding = animate(450, (t) => {
    exploded = from * (1 - t) + to * t;
    draw();
  });
});
choose(byId("chooser")?.selectedIndex ?? 0);
orbit(scene, draw, -Math.PI / 2);

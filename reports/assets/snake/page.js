// The snake's page: draws the chain as it folds, and connects the controls.

const MARK = [40, 135, 255];
const CORD = [150, 142, 130];
const FAINT = 0.11;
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
  const pose = chain.pose(position).map((one) => ({ ...one, centre: spread(one.centre) }));
  const target = data.shape.map(spread);
  const flat = chain.pose(0).map(({ centre }) => spread(centre));
  const room = 1.15 - 0.4 * clamp(position - player.last + 1, 0, 1);
  const lifted = Math.min(position, 1);
  scene.begin(0.5 * (1 - lifted));
  const whole = scene.fit(flat.flatMap((centre) => corners([centre], 0.7)));
  scene.look(flat[0], whole, scene.fit(corners(target, room)), lifted);
  if (position > 0) drawFloor(target, lifted);
  scene.paint(boxes(pose, position));
  if (position < player.last) showThrough(scene.painted.filter(({ rim }) => rim));
}

/** Outlines the marked segment again, so that the folded part never quite hides it. */
function showThrough(marked) {
  for (const box of marked) {
    const covered = (axis, sign) => {
      const beyond = plus(box.centre, (box.axes ?? [X, Y, Z])[axis], sign);
      return marked.some(({ centre }) => Math.hypot(...minus(centre, beyond)) < 0.01);
    };
    scene.box({ ...box, covered, hollow: true, alpha: 0.7 });
  }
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
  const tail = 1 - (1 - FAINT) * Math.min(position, 1);
  const folded = new Set(pose.slice(0, first).map(({ centre }) => String(centre)));
  const numbers = isOn("numbers");
  const numbered = (cubelet, axis) => numbers && (step === 0 ? axis === 2 : cubelet <= last);
  const cubelets = pose.map((one, cubelet) => ({
    ...one,
    ...WOODS[cubelet % 2],
    cubelet,
    size: [1, 1, 1],
    alpha: cubelet > last ? tail : 1,
    rim: first <= cubelet && cubelet <= last ? MARK : undefined,
    label: (axis) => numbered(cubelet, axis) && String(cubelet + 1),
    covered: (axis, sign) =>
      cubelet < first && folded.has(String(plus(one.centre, [X, Y, Z][axis], sign))),
  }));
  if (exploded === 0) return cubelets;
  const held = pose.slice(0, step === 0 ? undefined : last + 1).map(({ centre }) => centre);
  if (data.loop && position === player.last) held.push(held[0]);
  return [...cubelets, ...held.slice(1).map((centre, index) => cord(held[index], centre))];
}

/** The stretch of cord that shows between two cubelets. */
function cord(a, b) {
  const length = Math.hypot(...minus(b, a));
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

function announce(step) {
  const closing = data.loop && step === player.last ? ", which closes the loop" : "";
  const flat = folding
    ? "The chain lies flat. Press play, or step through it."
    : "The chain, laid flat.";
  byId("words").textContent = step === 0 ? flat : folding.words[step - 1] + closing;
  panel?.mark(step, chain.span(step));
}

/** A finished folding gives way to a finished one, so that foldings are easy to compare. */
function choose(index) {
  const finished = player.step > 0 && player.step === player.last;
  folding = data.foldings[index];
  chain = new Chain((folding ?? data).runs, folding?.cells);
  panel = folding && new SnakePanel(folding, (step) => player.go(step));
  player.load(chain.swivels.length, 750, finished ? chain.swivels.length : 0);
}

byId("chooser")?.addEventListener("change", ({ target }) => choose(target.selectedIndex));
onSwitch("numbers", "n", draw);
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

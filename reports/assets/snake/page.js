// The snake's page: draws the chain as it folds, and connects the controls.

const MARK = [40, 135, 255];
const HELD = [20, 150, 80];
const CORD = [150, 142, 130];
const PAIRED = [224, 53, 154];
const FAINT = 0.08;
const NUMBERED = 16; // the pixels that a cubelet needs to bear its number
const MOST_SOUGHT = 24; // so many marked cubelets show anyway, and are slow to look for
const MOST_EMPTY = 2000; // more dots than this would hide the chain, and be slow to draw
const SPREAD = [0.7, 0.7, Math.min(0.5 * (data.size[0] + data.size[1]), 6)];

const scene = new Scene(byId("scene"), 0.5, 0.48);
const player = new Player(scene, { choose, draw, announce });
const middle = data.size.map((side) => (side - 1) / 2);
let answer, drawing, chain, panel;
let exploded = 0;
let cancelExploding = () => {};

/** Moves a point away from the shape's middle, as far as the view is exploded. */
const spread = (point) => point.map((at, i) => at + (at - middle[i]) * SPREAD[i] * exploded);

function draw() {
  const { position } = player;
  const [step, t] = [Math.ceil(position), position % 1 || 1];
  const pose = chain.pose(position).map((one) => ({ ...one, centre: spread(one.centre) }));
  const lifted = answer.lying.some((cell) => cell[2]) ? 1 : Math.min(position, 1);
  // A flat chain runs from corner to corner of a picture that is about as tall as it is wide.
  const tall = scene.canvas.clientHeight > 0.6 * scene.canvas.clientWidth;
  scene.begin((tall ? 0.85 : 0.6) * (1 - lifted), tall ? -0.5 * (1 - lifted) : 0);
  const marked = markedAt(step);
  const held = heldAt(step);
  const minded = step === 0 ? [0] : marked.length ? [...held, ...marked] : [...pose.keys()];
  const kept = around(minded.map((k) => pose[k].centre));
  const [from, to] = [Math.max(0, step - 1), step].map(view);
  scene.look(between(from.focus, to.focus, t), kept, from, to, t);
  if (position > 0 || finished()) drawFloor(data.shape.map(spread), finished() ? 1 : lifted);
  if (finished() && data.shape.length > pose.length) drawBox();
  const { faint, hidden } = sight(step, [...held, ...marked]);
  const tagged = isOn("numbers") && scene.scale < NUMBERED;
  const numbered = isOn("numbers") && !tagged;
  const cubelets = boxes(pose, { marked, held, faint, lifted, numbered });
  scene.paint([...cubelets, ...cords(pose, faint), ...dots(pose)]);
  const ghost = (k) => ({
    centre: pose[k].centre,
    size: [1, 1, 1],
    colour: held.includes(k) ? HELD : MARK,
    alpha: 0.6,
  });
  if (t === 1) scene.paint(hidden.map(ghost));
  if (step > stepsDone() && isOn("clear")) drawSwing(scene, chain, step, spread);
  for (const cubelet of held) drawHold(scene, pose, cubelet, tagged ? 0.6 * scene.scale + 12 : 0);
  if (t === 1) drawTags(scene, pose, hidden, 0);
  if (position === 0 && answer.cut) drawCut(scene, pose);
  const fifths = [...pose.keys()].filter((cubelet) => cubelet % 5 === 4);
  const more = step === 0 ? [pose.length - 1, ...fifths] : [];
  if (tagged) drawTags(scene, pose, [...marked, 0, ...more], 0.6 * scene.scale + 12);
}

/** Whether the chain lies in its shape as it finally does. */
const finished = () => Boolean(answer.cells) && player.position === player.last;

const around = (points) => points.flatMap((point) => corners([point], 0.75));

/** Whether this step shows a half-folded toy as its owner has it. */
const inHand = (step) => step > 0 && step === stepsDone();

/** The cubelets that a step's words name. */
const spanAt = (step) => (inHand(step) ? [0, data.placed - 1] : chain.span(step));

/** The cubelet that a step of a plan says to hold, if it has one. */
function heldAt(step) {
  const landmark = chain.steps[step - 1]?.landmark ?? null;
  return answer.planned && landmark !== null && !inHand(step) ? [landmark] : [];
}

function markedAt(step) {
  const [first, last] = spanAt(step);
  return step ? Array.from({ length: last + 1 - first }, (_, k) => first + k) : answer.marked;
}

/** The whole chain as it lies; or the shape and a step's segment, all through its swing. */
function view(step) {
  const [first, last] = chain.span(step);
  const cells = chain.rests[step].map(spread);
  if (answer.cells && !chain.steps.length)
    return {
      focus: spread(middle),
      ...scene.fit(corners([...data.shape.map(spread), ...cells], 0.9)),
    };
  if (step === 0) return { focus: plus(cells[0], [1, 1, 0], -0.7), ...scene.fit(around(cells)) };
  const shape = corners(data.shape.map(spread), 1.1);
  if (last < 0) return { focus: spread(middle), ...scene.fit(shape) };
  const tips = [1, 0.5].map((ago) => spread(chain.pose(step - ago)[last].centre));
  const segment = around([cells[first], cells[last], ...(step > 1 ? tips : [])]);
  return { focus: cells[first], ...scene.fit([...shape, ...segment]) };
}

/** The cubelets that turn `faint`, which the words never name, and the marked ones that are still
 * `hidden`, which show as ghosts. Without a plan the tail is faint, as it may pass through. */
function sight(step, marked) {
  const [first, last] = spanAt(step);
  const landmark = chain.steps[step - 1]?.landmark;
  const centres = chain.rests[step].map(spread);
  const all = [...centres.keys()];
  const faint = new Set(last < 0 || answer.planned ? [] : all.slice(last + 1));
  const solid = () => all.filter((k) => !faint.has(k));
  const hiders = (k) => inTheWay(centres, solid(), k, scene.near);
  if (marked.length > MOST_SOUGHT) return { faint, hidden: [] };
  const unnamed = (k) => k < first && k !== landmark;
  for (const cubelet of isOn("clear") ? marked : []) {
    const fewest = hiders(cubelet).find((some) => some.every(unnamed));
    for (const k of fewest ?? []) faint.add(k);
  }
  return { faint, hidden: marked.filter((k) => hiders(k)[0].length) };
}

/** The shape's footprint, with the nearer sides named as the steps name them. */
function drawFloor(target, alpha) {
  const [low, high] = bounds(corners(target, 0.5));
  const outline = rectangle(low, high, 0.2);
  const [[left, front], , [right, back]] = outline;
  const [[x, y], z] = [between(low, high, 0.5), low[2]];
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
    if (!chain.steps.length && name !== "front") continue;
    if (dot(minus(point, [x, y, z]), scene.near) < -0.1) continue;
    scene.write(name, point, [X, Y], { size, colour: themed("--muted"), room: Infinity });
  }
}

/** The edges of a box that the chain doesn't fill. A flat one needs only its floor. */
function drawBox() {
  const [wide, deep, high] = data.size;
  if (high === 1 || data.shape.length < wide * deep * high) return;
  const ends = corners(data.shape.map(spread), 0.5);
  const isEdge = (a, b) => a.filter((at, i) => at !== b[i]).length === 1;
  for (const [k, a] of ends.entries())
    for (const b of ends.slice(0, k))
      if (isEdge(a, b)) scene.path([a, b], { stroke: themed("--muted") });
}

function boxes(pose, { marked, held, faint, lifted, numbered }) {
  const still = (cubelet) => !pose[cubelet].axes && !faint.has(cubelet);
  const taken = new Set(pose.filter((_, k) => still(k)).map(({ centre }) => String(centre)));
  const cellMark = (cubelet) => finished() && drawing.cells.get(String(answer.cells[cubelet]));
  const rimOf = (cubelet) => {
    if (marked.includes(cubelet)) return MARK;
    if (held.includes(cubelet)) return HELD;
    return cellMark(cubelet) ? rgbOf(cellMark(cubelet).ring) : undefined;
  };
  return pose.map((one, cubelet) => ({
    ...one,
    ...(answer.marked.includes(cubelet) ? { colour: MARK, ink: "#fff" } : lookOf(drawing, cubelet)),
    cubelet,
    size: [1, 1, 1],
    alpha: faint.has(cubelet) ? 1 - (1 - FAINT) * lifted : 1,
    rim: rimOf(cubelet),
    sublabel: labelsOf(drawing.cubelets[cubelet], cellMark(cubelet)),
    label: (axis) => numbered && !faint.has(cubelet) && (lifted || axis === 2) && `${cubelet + 1}`,
    covered: (axis, sign) =>
      still(cubelet) && taken.has(String(plus(one.centre, [X, Y, Z][axis], sign))),
  }));
}

function cords(pose, faint) {
  return linksOf(pose.length, data.loop && finished())
    .filter(([a, b]) => exploded && !(faint.has(a) && faint.has(b)))
    .map(([a, b]) => cord(pose[a].centre, pose[b].centre));
}

/** A small box in each empty cell of a finished folding, and a row of them between each pair. */
function dots(pose) {
  if (!finished()) return [];
  const speck = (centre, side, colour) => ({ centre, size: [side, side, side], colour });
  const empty = emptyCells(answer.cells);
  const inCells = empty.flatMap((cell) => {
    const mark = drawing.cells.get(String(cell));
    if (!mark) return empty.length > MOST_EMPTY ? [] : [speck(spread(cell), 0.14, CORD)];
    return [
      { ...speck(spread(cell), 0.7, mark.colour), ink: mark.ink, label: () => `[${mark.label}]` },
    ];
  });
  const inPairs = drawing.pairs.flatMap((pair) => {
    const [a, b] = pair.map((cubelet) => pose[cubelet].centre);
    const gap = distance(a, b) - 1;
    const count = Math.round(gap / 0.24);
    const shares = Array.from(
      { length: count },
      (_, k) => (0.5 + (gap * (k + 0.5)) / count) / (gap + 1),
    );
    return shares.map((share) => speck(between(a, b, share), 0.15, PAIRED));
  });
  return [...inCells, ...inPairs];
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
  panel?.mark(step, spanAt(step), heldAt(step), chain.rests[step]);
  if (step === stepsDone()) return answer.start;
  return chain.steps[step - 1]?.words ?? answer.laid;
}

const stepsDone = () => [...chain.steps, {}].findIndex(({ mark }) => mark !== "done");

function choose(chosen) {
  answer = chosen;
  [drawing] = drawingsOf(answer);
  chain = new Chain(answer);
  const go = (step) => (player.go(step), showStage());
  panel = answer.cells && new SnakePanel(answer, drawing, chain.steps, go);
  return { first: stepsDone(), last: chain.steps.length, pace: 750 };
}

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
// A folding with no steps opens exploded, which shows its cord and its inner cubelets.
if (data.answers[0].cells && !data.answers[0].steps.length) {
  exploded = 1;
  setOn("explode", true);
}
player.followAddress();
offerMore();
orbit(scene, draw, -Math.PI / 2);

// The route and the piece on it. A step is one roll, or a leap over many.

const SIDES = ["front", "back", "bottom", "top", "left", "right"];
const SIDES_BY_AXIS = [
  ["left", "right"],
  ["front", "back"],
  ["bottom", "top"],
];
const ROUTE = "#c8372d";
const PIECE = { colour: [255, 252, 245], rim: [214, 62, 50], ink: INK };

/** A step has no `cells` where only the rolls are known, and no `die` under a model's own rules. */
const readStep = ([words, cells, die, cost, leap]) => ({
  words,
  cells: cells.map(cellOf),
  die: die !== null && Object.fromEntries(SIDES.map((side, i) => [side, data.dice[die][i]])),
  cost,
  leap,
});

/** The middle of all that the piece covers. */
function middleOf(board, { cells }) {
  const sum = cells.map((cell) => board.point(cell)).reduce((a, b) => plus(a, b));
  return scaled(sum, 1 / cells.length);
}

/** The piece as boxes. A die tips over its leading edge. A piece that its model file doesn't
 * draw is a slab on each of its cells, as nothing is known of its shape. */
function pieceAt(board, position) {
  const [before, after] = [steps[Math.floor(position)], steps[Math.ceil(position)]];
  const t = position % 1;
  if (before.drawing?.pieces.length)
    return piecesBetween(board, before.drawing.pieces, after.drawing.pieces, t);
  if (!before.die) {
    const slab = (cell) => ({
      ...PIECE,
      centre: plus(board.point(cell), Z, 0.1),
      size: [1, 1, 0.2],
    });
    return (t < 0.5 ? before : after).cells.map(slab);
  }
  const [from, to] = [before, after].map((step) => middleOf(board, step));
  const label = (axis, sign) => before.die[SIDES_BY_AXIS[axis][sign < 0 ? 0 : 1]];
  const die = { ...PIECE, size: [0.8, 0.8, 0.8], label };
  if (t === 0) return [{ ...die, centre: plus(from, Z, 0.4) }];
  const way = minus(to, from);
  const tipped = (a) => rotated(a, cross(Z, way), (t * Math.PI) / 2);
  const edge = plus(from, way, 0.4 + 0.2 * t);
  return [{ ...die, centre: plus(edge, tipped(minus(Z, way)), 0.4), axes: [X, Y, Z].map(tipped) }];
}

function drawVisited(scene, board, position) {
  for (const step of steps.slice(0, Math.floor(position) + 1)) {
    const point = middleOf(board, step);
    scene.path(rectangle(point, point, 0.5), { fill: "#f3c969aa" });
  }
}

/** The route behind the die is strong, and the route ahead is pale. */
function drawRoute(scene, board, position) {
  const [low, high] = board.inView(scene);
  const reach = distance(high, low) + 2;
  const seen = (point) => [0, 1].every((i) => low[i] <= point[i] && point[i] <= high[i]);
  const points = steps.filter(({ cells }) => cells.length).map((step) => middleOf(board, step));
  const width = clamp(scene.scale * 0.085, 2.5, 8);
  const arrowEvery = Math.ceil(20 / scene.scale);
  for (let step = points.length - 1; step > 0; step--) {
    const ends = points.slice(step - 1, step + 1);
    const [near, far] = seen(ends[0]) ? ends : ends.reverse();
    if (!seen(near)) continue;
    const end = between(near, far, Math.min(1, reach / distance(far, near) || 0));
    const dashes = steps[step].leap ? [width, 2.5 * width] : [];
    const stroke = step <= position ? ROUTE : "#dd8478";
    scene.path([near, end], { stroke, width, dashes });
    const [from, to] = [points[step - 1], points[step]];
    const [head, way] = [between(from, to, 0.56), minus(to, from)];
    if (seen(head) && (steps[step].leap || step % arrowEvery === 0))
      scene.arrowhead(head, way, 3.4 * width, stroke);
  }
}

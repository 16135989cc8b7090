// The route and the die on it. A step is one roll, or a leap over many.

const SIDES = ["front", "back", "bottom", "top", "left", "right"];
const SIDES_BY_AXIS = [
  ["left", "right"],
  ["front", "back"],
  ["bottom", "top"],
];
const ROUTE = "#c8372d";

const steps = data.steps.map(([roll, x, y, die, cost, weight]) => ({
  roll,
  leap: roll.length > 1,
  cell: cellOf([x, y]),
  die: Object.fromEntries(SIDES.map((side, i) => [side, data.dice[die][i]])),
  cost: BigInt(cost),
  weight,
}));

/** The die as a box, tipping over its leading edge where the position is between two steps. */
function dieAt(board, position) {
  const [before, after] = [steps[Math.floor(position)], steps[Math.ceil(position)]];
  const [from, to, t] = [board.point(before.cell), board.point(after.cell), position % 1];
  const label = (axis, sign) => before.die[SIDES_BY_AXIS[axis][sign < 0 ? 0 : 1]];
  const die = {
    size: [0.9, 0.9, 0.9],
    colour: [255, 252, 245],
    rim: [214, 62, 50],
    ink: INK,
    label,
  };
  if (t === 0) return { ...die, centre: plus(from, Z, 0.45) };
  const way = minus(to, from);
  const tipped = (a) => rotated(a, cross(Z, way), (t * Math.PI) / 2);
  const edge = plus(from, way, 0.45 + 0.1 * t);
  return { ...die, centre: plus(edge, tipped(minus(Z, way)), 0.45), axes: [X, Y, Z].map(tipped) };
}

/** The route behind the die is strong, and the route ahead is pale. */
function drawRoute(scene, board, position) {
  const [low, high] = board.inView(scene);
  const reach = distance(high, low) + 2;
  const seen = (point) => [0, 1].every((i) => low[i] <= point[i] && point[i] <= high[i]);
  const points = steps.map(({ cell }) => board.point(cell));
  const width = clamp(scene.scale * 0.085, 2.5, 8);
  const arrowEvery = Math.ceil(20 / scene.scale);
  for (let step = steps.length - 1; step > 0; step--) {
    const ends = points.slice(step - 1, step + 1);
    const [near, far] = seen(ends[0]) ? ends : ends.reverse();
    if (!seen(near)) continue;
    const end = between(near, far, Math.min(1, reach / distance(far, near)));
    const dashes = steps[step].leap ? [width, 2.5 * width] : [];
    const stroke = step <= position ? ROUTE : "#dd8478";
    scene.path([near, end], { stroke, width, dashes });
    const [from, to] = [points[step - 1], points[step]];
    const [head, way] = [between(from, to, 0.56), minus(to, from)];
    if (seen(head) && (steps[step].leap || step % arrowEvery === 0))
      scene.arrowhead(head, way, 3.4 * width, stroke);
  }
}

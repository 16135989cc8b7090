// Keeps what matters in sight: clears the cubelets that hide it, and tags it with its numbers.

const SPOTS = [
  [0, 0],
  [0.3, 0.3],
  [0.3, -0.3],
  [-0.3, 0.3],
  [-0.3, -0.3],
];

/** The cubelets in front of any from `first` to `last` that has no face in full view. */
function inTheWay(centres, [first, last], near) {
  const faces = [0, 1, 2].filter((axis) => Math.abs(near[axis]) > 0.25);
  const hiders = (cubelet, axis) =>
    SPOTS.flatMap(([a, b]) => {
      const spot = [...centres[cubelet]];
      [0.51 * Math.sign(near[axis]), a, b].forEach((by, i) => (spot[(axis + i) % 3] += by));
      return [...centres.keys()].filter((other) => meets(spot, near, centres[other]));
    });
  const found = [];
  for (let cubelet = first; cubelet <= last; cubelet++) {
    const each = faces.map((axis) => hiders(cubelet, axis));
    if (each.every((some) => some.length)) found.push(...each.flat());
  }
  return new Set(found.filter((cubelet) => cubelet < first || cubelet > last));
}

/** Whether a ray goes through the cubelet at `centre`. */
function meets(from, way, centre) {
  let [enters, leaves] = [0, Infinity];
  for (let i = 0; i < 3; i++) {
    const ends = [-0.5, 0.5].map((side) => (centre[i] + side - from[i]) / way[i]);
    [enters, leaves] = [Math.max(enters, Math.min(...ends)), Math.min(leaves, Math.max(...ends))];
  }
  return enters < leaves;
}

/** Where cubelets are too small to bear their numbers, tags as many as there is room for. */
function drawTags(scene, centres, cubelets, style) {
  const taken = [];
  for (const cubelet of cubelets) {
    const pixel = plus(scene.pixel(centres[cubelet]), [0, -1], 0.6 * scene.scale + 9);
    if (taken.some((other) => distance(other, pixel) < 21)) continue;
    taken.push(pixel);
    scene.path([centres[cubelet], scene.ground(pixel)], { stroke: style.ground });
    scene.label(String(cubelet + 1), pixel, { size: 11, ...style });
  }
}

/** An arrow along the swing of a step's segment, so that a still picture shows the way round. */
function drawSwing(scene, chain, number, place) {
  const { first, last, axis, angle } = chain.steps[number - 1];
  if (number === 1 || angle === 0) return;
  const cells = chain.rests[number - 1];
  const arm = minus(cells[last], cells[first]);
  const reach = scaled(arm, 1 + 0.2 / (last - first));
  const end = angle - (Math.sign(angle) * 0.95) / (last - first + 0.2);
  const arc = Array.from({ length: 25 }, (_, k) =>
    place(plus(cells[first], rotated(reach, axis, (end * k) / 24))),
  );
  const width = clamp(scene.scale / 14, 2, 4);
  scene.path(arc, { stroke: themed("--card"), width: width + 2.5 });
  scene.path(arc, { stroke: themed("--accent"), width });
  scene.arrowhead(arc.at(-1), minus(arc.at(-1), arc.at(-2)), 4 * width, themed("--accent"));
}

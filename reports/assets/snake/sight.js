// Keeps what matters in sight: clears the cubelets that hide it, and tags it with its numbers.

const SPOTS = [
  [0, 0],
  [0.3, 0.3],
  [0.3, -0.3],
  [-0.3, 0.3],
  [-0.3, -0.3],
];

/** For each face of a cubelet that looks at the camera, those of the `others` that hide it. */
function inTheWay(centres, others, cubelet, near) {
  const hiders = (axis) =>
    SPOTS.flatMap(([a, b]) => {
      const spot = [...centres[cubelet]];
      [0.51 * Math.sign(near[axis]), a, b].forEach((by, i) => (spot[(axis + i) % 3] += by));
      return others.filter((other) => meets(spot, near, centres[other]));
    });
  const faces = [0, 1, 2].filter((axis) => Math.abs(near[axis]) > 0.3);
  return faces.map((axis) => [...new Set(hiders(axis))]).sort((a, b) => a.length - b.length);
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

/** Tags as many of the cubelets as there is room for, so far `above` them in pixels. */
function drawTags(scene, pose, cubelets, above) {
  const style = { size: 11, colour: themed("--on-accent"), ground: themed("--accent") };
  for (const cubelet of cubelets) {
    const [x, y] = scene.pixel(pose[cubelet].centre);
    const pixel = [x, y < TOOLS ? y : Math.max(y - above, TOOLS + 8)];
    if (!scene.label(String(cubelet + 1), pixel, style) || !above) continue;
    scene.path([pose[cubelet].centre, scene.ground(plus(pixel, [0, 7]))], { stroke: style.ground });
  }
}

/** Tags the cubelet that is held, so far `above` it in pixels. */
function drawHold(scene, pose, cubelet, above) {
  const style = { size: 11, colour: "#fff", ground: "#0d6e3a", force: true };
  const pixel = minus(scene.pixel(pose[cubelet].centre), [0, above]);
  if (above) scene.path([pose[cubelet].centre, scene.ground(pixel)], { stroke: style.ground });
  scene.label(`hold ${cubelet + 1}`, pixel, style);
}

/** The link that closes a loop, as a dashed line between the two ends of the flat chain. */
function drawCut(scene, pose) {
  const [first, last] = [pose[0].centre, pose.at(-1).centre];
  const aside = scaled(cross(Z, minus(last, first)), -0.3);
  const bend = (t) => plus(between(first, last, t), aside, 4 * t * (1 - t));
  const arc = Array.from({ length: 39 }, (_, k) => bend((k + 1) / 40));
  scene.path(arc, { stroke: themed("--ink"), width: 2, dashes: [4, 6] });
  const style = { size: 11, colour: themed("--card"), ground: themed("--ink"), force: true };
  scene.label(`cut here: ${pose.length} joins 1`, scene.pixel(bend(0.5)), style);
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

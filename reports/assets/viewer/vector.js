// Points and directions are arrays: x to the right, y away from the reader, z up.

const X = [1, 0, 0];
const Y = [0, 1, 0];
const Z = [0, 0, 1];

const plus = (a, b, times = 1) => a.map((value, i) => value + times * b[i]);
const minus = (a, b) => plus(a, b, -1);
const scaled = (a, times) => a.map((value) => value * times);
const between = (a, b, t) => plus(a, minus(b, a), t);
const distance = (a, b) => Math.hypot(...minus(a, b));
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** Turns `a` about a unit axis, by Rodrigues' formula. */
function rotated(a, axis, angle) {
  const along = scaled(axis, dot(axis, a) * (1 - Math.cos(angle)));
  return plus(plus(along, a, Math.cos(angle)), cross(axis, a), Math.sin(angle));
}

/** The lowest and the highest corner of the box that holds the points. */
function bounds(points) {
  const extreme = (pick) => points.reduce((a, b) => a.map((value, i) => pick(value, b[i])));
  return [extreme(Math.min), extreme(Math.max)];
}

/** The corners of a level rectangle, from two opposite ones, with a margin on every side. */
function rectangle([left, front, z], [right, back], margin = 0) {
  const [xs, ys] = [
    [left - margin, right + margin],
    [front - margin, back + margin],
  ];
  return [0, 1, 2, 3].map((k) => [xs[((k + 1) >> 1) % 2], ys[k >> 1], z]);
}

/** The eight corners of the box that holds the points, with a margin on every side. */
function corners(points, margin) {
  const [low, high] = bounds(points);
  const ends = (i) => [low[i] - margin, high[i] + margin];
  return ends(0).flatMap((x) => ends(1).flatMap((y) => ends(2).map((z) => [x, y, z])));
}

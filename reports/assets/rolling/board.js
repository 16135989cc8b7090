// The board: its cells, heat map, walls, fences and stops.
//
// Coordinates are BigInts, as a goal may be further away than a float can count. Whatever is
// drawn is measured from `origin`, a cell near the die.

const PLAIN = [246, 242, 234];
const WALL = [92, 88, 96];
const FENCE = [150, 84, 40];
const INK = "#26221e";
const DETAILED = 14; // the pixels that a cell needs for its outline and solid walls
const LEGIBLE = 11; // the pixels that a cell's lettering never goes below

const cellOf = (strings) => strings.map(BigInt);
const grouped = (digits) => BigInt(digits).toLocaleString("en");

class Board {
  constructor() {
    this.corner = cellOf(data.corner);
    this.numbers = data.numbers.split(",");
    this.costs = data.costs.split(",");
    this.fences = data.fences.map((pair) => pair.map(cellOf));
    this.stops = data.stops.map(([cell, mark]) => ({ cell: cellOf(cell), mark }));
    this.images = { plain: this.image(() => PLAIN), heat: this.image(heatColours()) };
    this.origin = this.corner;
  }

  /** A cell as a point in the scene. */
  point([x, y]) {
    return [Number(x - this.origin[0]), Number(y - this.origin[1]), 0];
  }

  /** The opposite corners of the cells that the page has data for. */
  surveyed() {
    const low = this.point(this.corner);
    return [low, plus(low, [data.size[0] - 1, data.size[1] - 1, 0])];
  }

  /** What is known of the cell at a point: its number, "#" or ""; its cost, "-" or "". */
  read(point) {
    const [x, y] = minus(point, this.point(this.corner));
    const index = x < 0 || x >= data.size[0] ? -1 : y * data.size[0] + x;
    return { number: this.numbers[index] ?? "", cost: this.costs[index] ?? "" };
  }

  /** The surveyed cells, at a pixel each. */
  image(colourOf) {
    const [width, height] = data.size;
    const pixels = new ImageData(width, height);
    pixels.data.fill(255);
    this.costs.forEach((cost, index) => {
      pixels.data.set(this.numbers[index] === "#" ? WALL : colourOf(cost), 4 * index);
    });
    const canvas = element("canvas", { width, height });
    canvas.getContext("2d").putImageData(pixels, 0, 0);
    return canvas;
  }

  /** The lowest and the highest cell of the board that can be in view. */
  inView(scene) {
    const { width, height } = scene;
    const seen = [
      [0, 0],
      [width, 0],
      [0, height],
      [width, height],
    ].map((at) => scene.ground(at));
    const [low, high] = bounds(corners(seen, 1)).map((point) => point.map(Math.round));
    data.sides.forEach((side, i) => {
      if (side === null) return;
      low[i] = Math.max(low[i], Number(-this.origin[i]));
      high[i] = Math.min(high[i], Number(BigInt(side) - 1n - this.origin[i]));
    });
    return [low, high];
  }

  /** The points of the cells in view; none if they are too small for details. */
  detailed(scene) {
    const [low, high] = this.inView(scene);
    const points = [];
    for (let y = low[1]; y <= high[1] && scene.scale >= DETAILED; y++) {
      for (let x = low[0]; x <= high[0]; x++) points.push([x, y, 0]);
    }
    return points;
  }

  drawGround(scene, heat) {
    const [low, high] = this.inView(scene);
    const [left, front, right, back] = [low[0] - 0.5, low[1] - 0.5, high[0] + 0.5, high[1] + 0.5];
    const outline = [
      [left, front, 0],
      [right, front, 0],
      [right, back, 0],
      [left, back, 0],
    ];
    const width = clamp(scene.scale / 5, 2, 14);
    scene.path(outline, { fill: "#b9ad99", stroke: "#b9ad99", width });
    scene.path(outline, { fill: shaded(PLAIN, 1) });
    scene.onPlane(this.point(this.corner), X, Y);
    scene.pen.imageSmoothingEnabled = scene.scale < 2;
    scene.pen.drawImage(this.images[heat ? "heat" : "plain"], -0.5, -0.5);
    if (scene.scale < DETAILED) return;
    const rule = { stroke: "#26221e26" };
    for (let x = left; x <= right; x++)
      scene.path(
        [
          [x, front, 0],
          [x, back, 0],
        ],
        rule,
      );
    for (let y = front; y <= back; y++)
      scene.path(
        [
          [left, y, 0],
          [right, y, 0],
        ],
        rule,
      );
  }

  /** Rings the start, the goal and the via cells. Seen from afar, they keep a size that shows. */
  drawStops(scene) {
    const grown = Math.max(1, 26 / scene.scale);
    for (const { cell, mark } of this.stops) {
      const point = this.point(cell);
      const square = [
        [-1, -1],
        [1, -1],
        [1, 1],
        [-1, 1],
      ];
      const ring = square.map(([x, y]) => plus(point, [x, y, 0], 0.46 * grown));
      scene.path(ring, { fill: grown > 1 ? "#fff" : "transparent", stroke: INK, width: 2 });
      if (grown > 1) scene.label(mark, scene.pixel(point), { size: 13, colour: INK, weight: 800 });
      else inCorner(scene, mark, point, [1, -1], { size: 0.26, colour: INK, weight: 800 });
    }
  }

  /** A cell's own number is bold, at its top left; its cheapest cost is at its bottom right. */
  drawLettering(scene, heat) {
    for (const point of this.detailed(scene)) {
      const { number, cost } = this.read(point);
      if (number === "#") continue;
      if (number) inCorner(scene, number, point, [-1, -1], { size: 0.3, colour: INK, weight: 800 });
      if (heat && cost) {
        const style = { size: 0.25, colour: INK, weight: 400 };
        inCorner(scene, cost.replace("-", "–"), point, [1, 1], style);
      }
    }
  }

  /** Walls and fences, as boxes. */
  obstacles(scene) {
    const walls = this.detailed(scene)
      .filter((point) => this.read(point).number === "#")
      .map((point) => ({ centre: plus(point, Z, 0.05), size: [1, 1, 0.1], colour: WALL }));
    const fences = this.fences.map(([a, b]) => ({
      centre: plus(between(this.point(a), this.point(b), 0.5), Z, 0.1),
      size: a[1] === b[1] ? [0.1, 1, 0.2] : [1, 0.1, 0.2],
      colour: FENCE,
    }));
    return [...walls, ...fences];
  }
}

/** Writes in a corner of a cell as it shows on the screen, if there is room to do so legibly. */
function inCorner(scene, text, point, [right, down], style) {
  const room = (0.86 * scene.scale) / (0.62 * Math.max(2.5, text.length));
  if (room < LEGIBLE) return;
  const size = clamp(style.size * scene.scale, LEGIBLE, room);
  const offset = [0.43 * right, 0.26 * down * scene.near[2]];
  const pixel = plus(scene.pixel(point), offset, scene.scale);
  scene.label(text, pixel, { ...style, size, align: right > 0 ? "right" : "left" });
}

/** A function from a cost to its colour on the heat map. */
function heatColours() {
  const ramp = data.colours.map((hex) => hex.match(/\w\w/g).map((pair) => parseInt(pair, 16)));
  const [least, most] = data.span.map(BigInt);
  const shades = Array.from({ length: 256 }, (_, level) => {
    const at = (level / 256) * (ramp.length - 1);
    return between(ramp[Math.floor(at)], ramp[Math.floor(at) + 1], at % 1);
  });
  return (cost) =>
    cost === "" || cost === "-"
      ? PLAIN
      : shades[((BigInt(cost) - least) * 255n) / (most - least || 1n)];
}

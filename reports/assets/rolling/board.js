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

/** A text for each cell of a rectangle, and an image of it with a pixel for each. */
function gridOf({ corner, size: [width, height], cells }, colourOf) {
  const [texts, pixels] = [cells.split(","), new ImageData(width, height)];
  texts.forEach((text, index) => {
    const colour = colourOf(text);
    if (colour) pixels.data.set([...colour, 255], 4 * index);
  });
  const image = element("canvas", { width, height });
  image.getContext("2d").putImageData(pixels, 0, 0);
  return { corner: cellOf(corner), width, height, texts, image };
}

class Board {
  constructor() {
    this.numbers = gridOf(data.numbers, (number) => number === "#" && WALL);
    this.costs = data.costs && gridOf(data.costs, heatColours());
    this.fences = data.fences.map((pair) => pair.map(cellOf));
    this.stops = data.stops.map(([cell, mark]) => ({ cell: cellOf(cell), mark }));
    this.origin = this.numbers.corner;
    this.marks = new Map(); // those that a model file puts on cells, at the step that is shown
  }

  /** A cell as a point in the scene. */
  point([x, y]) {
    return [Number(x - this.origin[0]), Number(y - this.origin[1]), 0];
  }

  /** The opposite corners of the cells that the page has data for. */
  surveyed() {
    const { corner, width, height } = this.numbers;
    return [this.point(corner), plus(this.point(corner), [width - 1, height - 1, 0])];
  }

  /** What is known of the cell at a point: its number, "#" or ""; its cost, "-" or ""; and
   * its mark, if it has one. */
  read(point) {
    const text = (grid) => {
      const [x, y] = grid ? minus(point, this.point(grid.corner)) : [-1];
      return (x >= 0 && x < grid.width && grid.texts[y * grid.width + x]) || "";
    };
    const cell = this.marks.size && this.origin.map((at, i) => at + BigInt(point[i]));
    return { number: text(this.numbers), cost: text(this.costs), mark: this.marks.get(`${cell}`) };
  }

  /** The lowest and the highest cell of the board that can be in view. */
  inView(scene) {
    const { width, height } = scene;
    const seen = rectangle([0, 0], [width, height]).map(([x, y]) => scene.ground([x, y]));
    const [low, high] = bounds(corners(seen, 1)).map(([x, y]) => [x, y, 0].map(Math.round));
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
    const outline = rectangle(...this.inView(scene), 0.5);
    const [[left, front], , [right, back]] = outline;
    const width = clamp(scene.scale / 5, 2, 14);
    scene.path(outline, { fill: "#b9ad99", stroke: "#b9ad99", width });
    scene.path(outline, { fill: shaded(PLAIN, 1) });
    scene.pen.imageSmoothingEnabled = scene.scale < 2;
    for (const { corner, image } of [heat && this.costs, this.numbers].filter(Boolean)) {
      scene.onPlane(this.point(corner), X, Y);
      scene.pen.drawImage(image, -0.5, -0.5);
    }
    for (const [cell, { fill }] of this.marks) {
      const point = this.point(cellOf(cell.split(",")));
      scene.path(rectangle(point, point, 0.5), { fill });
    }
    if (scene.scale < DETAILED) return;
    const rule = (from, to) => scene.path([from, to], { stroke: "#26221e26" });
    for (let x = left; x <= right; x++) rule([x, front, 0], [x, back, 0]);
    for (let y = front; y <= back; y++) rule([left, y, 0], [right, y, 0]);
  }

  /** Rings the start, the goal and the via cells. Seen from afar, they are tags. */
  drawStops(scene) {
    for (const { cell, mark } of this.stops) {
      const point = this.point(cell);
      scene.path(rectangle(point, point, 0.46), { fill: "transparent", stroke: INK, width: 2 });
      const style = { size: 12, colour: "#fff", ground: INK, weight: 800 };
      if (scene.scale < DETAILED) scene.label(mark, scene.pixel(point), style);
    }
  }

  /** Each cell's lettering keeps within the largest upright box that fits in it, however the board
   * is turned. A low box has room for one line, and the cell's own number has the first claim. */
  drawLettering(scene, heat, covered) {
    const width = (0.9 * scene.scale) / (Math.abs(scene.right[0]) + Math.abs(scene.right[1]));
    const height = width * scene.near[2];
    const roomy = height >= ((heat && this.costs) || this.marks.size ? 1.9 : 3.5) * LEGIBLE;
    const tagged = new Set(covered.map((cell) => String(this.point(cell))));
    const stops = new Map(this.stops.map(({ cell, mark }) => [String(this.point(cell)), mark]));
    for (const point of this.detailed(scene)) {
      const { number, cost, mark } = this.read(point);
      const stop = stops.get(String(point)) ?? "";
      const letters = Math.floor(width / (0.7 * LEGIBLE));
      const label = mark && !tagged.has(String(point)) && shortened(mark.label, letters);
      const texts = [
        [number, -1, -1, 800, width / (stop ? 2 : 1)],
        [label, -1, 1, 600, width],
        [stop, 1, -1, 800, width / (number ? 2 : 1)],
        [heat && cost.replace("-", "–"), 1, 1, 400, width],
      ].filter(([text]) => text && number !== "#");
      for (const [text, right, down, weight, room] of roomy ? texts : texts.slice(0, 1)) {
        const most = Math.min(
          roomy ? height / 1.9 : height,
          (roomy ? room : width) / (0.7 * text.length),
        );
        if (most < LEGIBLE) continue;
        const size = clamp(
          scene.scale * { 800: 0.32, 600: 0.2, 400: 0.25 }[weight],
          weight > 400 ? 13 : LEGIBLE,
          most,
        );
        const corner = [(right * width) / 2, (down * (height - 0.9 * size)) / 2];
        const style = { size, weight, colour: mark?.ink ?? INK, side: roomy * right };
        if (!roomy || mark) style.halo = mark?.fill ?? shaded(PLAIN, 1);
        scene.label(text, plus(scene.pixel(point), corner, roomy), style);
      }
    }
  }

  /** The number and the label of a cell that a piece stands on, as a tag on its corner. */
  drawCovered(scene, cell) {
    const point = this.point(cell);
    const { number, mark } = this.read(point);
    const size = clamp(0.3 * scene.scale, LEGIBLE, 20);
    const pixel = plus(scene.pixel(point), [-1, mark ? 1 : -1], 0.3 * scene.scale + 0.3 * size);
    const text = [number, mark && shortened(mark.label, 6)].filter(Boolean).join(" ");
    const look = mark
      ? { colour: mark.ink, ground: mark.fill, edge: INK }
      : { colour: "#fff", ground: INK };
    if (text) scene.label(text, pixel, { ...look, size, weight: 800, force: true });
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

/** A function from a cost to its colour on the heat map. */
function heatColours() {
  const ramp = data.colours.map(rgbOf);
  const [least, most] = data.span.map(BigInt);
  const shades = Array.from({ length: 256 }, (_, level) => {
    const at = (level / 256) * (ramp.length - 1);
    return between(ramp[Math.floor(at)], ramp[Math.floor(at) + 1], at % 1);
  });
  const shade = (cost) => shades[((BigInt(cost) - least) * 255n) / (most - least || 1n)];
  return (cost) => cost !== "" && cost !== "-" && shade(cost);
}

// A folding's layers, seen from above: its cubelets, its cord, and the cells that it leaves empty.

const WOODS = [
  { colour: [244, 211, 152], ink: "#5a3a14" },
  { colour: [176, 76, 46], ink: "#fff3e0" },
];

/** Our own toys are of two woods by turns. A modeller's looks only as its file says. */
const lookOf = (drawing, cubelet) =>
  data.neutral ? (drawing.cubelets[cubelet] ?? UNMARKED) : WOODS[cubelet % 2];

/** What goes under a cubelet's number: its own label, and that of its cell. */
const labelsOf = (own, ofCell) =>
  [own?.label, ofCell && `[${ofCell.label}]`].filter(Boolean).join(" ");

/** The pairs of cubelets that the cord joins. */
function linksOf(length, closed) {
  const links = Array.from({ length: length - 1 }, (_, k) => [k, k + 1]);
  return closed ? [...links, [length - 1, 0]] : links;
}

function emptyCells(cells) {
  const taken = new Set(cells.map(String));
  return data.shape.filter((cell) => !taken.has(String(cell)));
}

function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** Fills the card of layers, and returns the square of each cubelet. */
function drawLayers(cells, drawing) {
  const [low, high] = bounds([...data.shape, ...cells]);
  const [columns, rows, count] = minus(high, low).map((side) => side + 1);
  const placeOf = ([x, y, z]) => ({
    column: x - low[0],
    row: high[1] - y,
    layer: layers[z - low[2]],
  });
  const labelled = drawing.cubelets.length || drawing.cells.size;
  const layers = Array.from({ length: count }, () => {
    const layer = element("div", { className: "layer" }, [
      shape("svg", { viewBox: `-.5 -.5 ${columns} ${rows}` }),
    ]);
    layer.style.cssText = `--columns: ${columns}; --rows: ${rows}; --side: ${labelled ? 3 : 2.1}rem`;
    layer.classList.toggle("paired", drawing.pairs.length > 0);
    return layer;
  });

  const squares = new Map();
  function squareAt(cell, number, own) {
    const { column, row, layer } = placeOf(cell);
    const mark = drawing.cells.get(String(cell));
    const earlier = squares.get(String(cell)); // a relaxed folding may put two cubelets in a cell
    if (earlier) {
      earlier.firstChild.data = `${parseInt(earlier.firstChild.data)}+`;
      return element("span");
    }
    const labels = labelsOf(own, mark);
    const square = element(
      "span",
      {},
      labels ? [number, element("small", {}, [labels])] : [number],
    );
    square.style.gridArea = `${row + 1} / ${column + 1}`;
    if (mark) square.style.setProperty("--ring", mark.ring);
    squares.set(String(cell), square);
    layer.append(square);
    return square;
  }

  function join(pairs, kind) {
    for (const [a, b] of pairs.map((pair) => pair.map((cubelet) => placeOf(cells[cubelet])))) {
      const line = { x1: a.column, y1: a.row, x2: b.column, y2: b.row, class: kind };
      if (a.layer === b.layer) a.layer.firstChild.append(shape("line", line));
    }
  }

  const cubelets = cells.map((cell, cubelet) => {
    const square = squareAt(cell, `${cubelet + 1}`, drawing.cubelets[cubelet]);
    const { colour, ink } = lookOf(drawing, cubelet);
    square.style.setProperty("--wood", `rgb(${colour})`);
    square.style.setProperty("--engraving", ink);
    square.classList.toggle("pinned", data.pins.includes(cubelet));
    return square;
  });
  for (const cell of emptyCells(cells)) squareAt(cell, "·").className = "empty";
  join(linksOf(cells.length, data.loop), "cord");
  join(drawing.pairs, "pair");
  const caption = (z) => `layer ${z + 1}${z === 0 && count > 1 ? " (bottom)" : ""}`;
  const figure = (layer, z) =>
    element("figure", {}, [element("figcaption", {}, [caption(z)]), layer]);
  byId("layers").replaceChildren(...layers.map(figure));
  return cubelets;
}

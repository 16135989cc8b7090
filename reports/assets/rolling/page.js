// The rolling cube's page: draws the board and the piece on it, and connects the controls.

const CLOSE = 4; // the cells to each side of the die that stay in view while it is followed
const WIDEST_OVERVIEW = 24;

// Looking down almost squarely leaves the cells room for their lettering. A tall block needs a
// slant, to show its height.
const everyPiece = data.drawings.answers.flat().flatMap(({ pieces = [] }) => pieces);
const tallest = everyPiece.reduce((most, { size }) => Math.max(most, size[2]), 1);
const scene = new Scene(byId("scene"), tallest > 1 ? 0.2 : 0, tallest > 1 ? 0.95 : 1.25);
const board = new Board();
const player = new Player(scene, { choose, draw, announce });
let steps;

/** The opposite corners of the overview: a finite board, or the route's surroundings. */
function extent() {
  const stops = [cellOf(data.start), ...board.stops.map(({ cell }) => cell)];
  const cells = [...stops, ...steps.flatMap(({ cells }) => cells)];
  const points = cells.map((cell) => board.point(cell));
  const around = data.sides.includes(null) ? corners(points, 1) : board.surveyed();
  return bounds([...points, ...around]).map(([x, y]) => [x, y, 0]);
}

/** The cells whose lettering a piece hides. */
const coveredAt = ({ cells, drawing }) =>
  data.pieces > 1 ? drawing.pieces.map(({ cell }) => cellOf(cell)) : cells;

function draw() {
  const leaping = steps[Math.ceil(player.position)].leap;
  const position = leaping ? Math.round(player.position) : player.position;
  board.origin = steps[Math.round(position)].cells[0] ?? cellOf(data.start);
  const { drawing } = steps[Math.floor(position)];
  board.marks = drawing?.cells ?? new Map();
  const piece = pieceAt(board, position);
  const here = data.pieces > 1 ? [0, 0, 0] : [...(piece[0]?.centre ?? [0, 0]).slice(0, 2), 0];
  scene.begin();
  const near = [-1, 1].map((way) => plus(here, [1, 1, 0], way * (CLOSE - 0.7)));
  const shown = corners(isOn("follow") ? near : extent(), 0.55).map(([x, y]) => [x, y, 0]);
  const raised = data.pieces
    ? shown.map((point) => plus(point, Z, Math.min(tallest, 3) - 0.6))
    : [];
  scene.look(here, corners([here], 1), scene.fit([...shown, ...raised], 28));
  board.drawGround(scene, isOn("heat"));
  if (data.tour && player.last) drawVisited(scene, board, position);
  scene.paint(board.obstacles(scene));
  if (data.pieces < 2) drawRoute(scene, board, position);
  else if (position > 0 && position % 1 === 0)
    drawLatestRoll(scene, board, steps[position - 1].drawing.pieces, drawing.pieces);
  board.drawStops(scene);
  drawAxes(scene, board);
  const covered = position % 1 === 0 ? coveredAt(steps[position]) : [];
  board.drawLettering(scene, isOn("heat"), covered);
  scene.paint(
    piece.map((box) => ({ ...box, size: scaled(box.size, Math.max(1, 12 / scene.scale)) })),
  );
  if (position % 1 === 0) for (const box of piece) drawTabs(scene, box);
  for (const cell of covered) board.drawCovered(scene, cell);
  byId("pointed").hidden = true;
}

function announce(step) {
  const { words, die, drawing } = steps[step];
  const cost = steps[step].cost || steps.at(-1).cost;
  byId("which-cost").textContent = steps[step].cost ? "Cost so far" : "Cost of the whole route";
  byId("cost").textContent = cost;
  byId("cost").style.setProperty("--digits", cost.length || 1);
  if (die) for (const side of SIDES) byId(side).firstChild.textContent = die[side];
  for (const side of data.pieces === 1 ? SIDES : []) {
    const { label = "", fill = "", ink = "" } = MARKS[drawing.pieces[0]?.faces[side]] ?? {};
    byId(side).firstChild.textContent = label;
    Object.assign(byId(side).style, { background: fill, color: ink });
  }
  return words;
}

function choose(answer) {
  const drawings = drawingsOf(answer);
  steps = answer.steps.map((step, k) => ({ ...readStep(step), drawing: drawings[k] }));
  byId("route").textContent = answer.route;
  return { last: steps.length - 1, pace: steps.length > 60 ? 200 : 500, first: 0 };
}

/** Tells of a cell in a note just above it, clear of the finger. */
function describe({ offsetX, offsetY }) {
  const point = scene.ground([offsetX, offsetY]).map(Math.round);
  const [low, high] = board.inView(scene);
  const note = byId("pointed");
  note.hidden = [0, 1].some((i) => point[i] < low[i] || point[i] > high[i]);
  const { number, cost, mark } = board.read(point);
  const place = `(${board.origin.map((at, i) => at + BigInt(point[i])).join(", ")})`;
  const cheapest = cost === "-" ? "can't be reached" : cost && `cheapest cost ${grouped(cost)}`;
  const facts = number === "#" ? ["a wall"] : [number && `number ${number}`, cheapest];
  if (mark) facts.push(mark.label, mark.meaning);
  note.textContent = [place, facts.filter(Boolean).join(", ")].filter(Boolean).join(": ");
  const { offsetWidth: width, offsetHeight: height } = note;
  const above = offsetY - height - 24;
  const top = above > Math.max(0, -scene.canvas.getBoundingClientRect().top) ? above : offsetY + 24;
  note.style.translate = `${clamp(offsetX - width / 2, 0, scene.width - width)}px ${top}px`;
}

choose(data.answers[0]);
const [low, high] = extent();
setOn("follow", Math.max(...minus(high, low)) > WIDEST_OVERVIEW);
if (!data.pieces) byId(data.charged)?.classList.add("charged");
scene.canvas.addEventListener("pointermove", (event) => event.buttons || describe(event));
scene.canvas.addEventListener("click", describe);
scene.canvas.addEventListener("pointerleave", ({ pointerType }) => {
  if (pointerType === "mouse") byId("pointed").hidden = true;
});
onSwitch("follow", "f", () => {
  Object.assign(scene, { zoom: 1, pan: [0, 0] });
  draw();
});
onSwitch("heat", "h", draw);
player.followAddress();
offerMore();
orbit(scene, draw, 0.45);

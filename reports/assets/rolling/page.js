// The rolling cube's page: draws the board and the die, and connects the controls.

const CLOSE = 4; // the cells to each side of the die that stay in view while it is followed
const WIDEST_OVERVIEW = 24;

// A narrow screen looks down more squarely, which leaves the cells room for their lettering.
const scene = new Scene(byId("scene"), ...(byId("scene").clientWidth < 500 ? [0, 1.2] : [0.1, 1]));
const board = new Board();
const player = new Player(draw, announce);

/** The opposite corners of the overview: a finite board, or the route's surroundings. */
function extent() {
  const cells = [...board.stops, ...steps].map(({ cell }) => board.point(cell));
  return bounds([
    ...cells,
    ...(data.sides.includes(null) ? corners(cells, 1) : board.surveyed()),
  ]).map(([x, y]) => [x, y, 0]);
}

function draw() {
  const leaping = steps[Math.ceil(player.position)].leap;
  const position = leaping ? Math.round(player.position) : player.position;
  board.origin = steps[Math.round(position)].cell;
  const die = dieAt(board, position);
  const around = (reach) =>
    [-reach, reach].map((by) => plus([...die.centre.slice(0, 2), 0], [by, by, 0]));
  scene.begin();
  const shown = corners(isOn("follow") ? around(CLOSE - 0.7) : extent(), 0.55);
  scene.look(die.centre, scene.fit(shown, 18));
  board.drawGround(scene, isOn("heat"));
  scene.paint(board.obstacles(scene));
  drawRoute(scene, board, position);
  board.drawStops(scene);
  board.drawLettering(scene, isOn("heat"));
  scene.paint([{ ...die, size: scaled(die.size, Math.max(1, 12 / scene.scale)) }]);
  drawAxes(scene, board);
  byId("pointed").hidden = true;
}

/** What the die does in a step, with a repeated group spelt out. */
function movement({ roll, leap, cell }) {
  const place = `(${cell.join(", ")})`;
  const [, group, times] = roll.match(/^\((\w+)\)(\d+)$/) ?? [];
  if (group) return `${roll} is ${group} rolled ${grouped(times)} times, in one leap to ${place}`;
  if (leap) return `${roll} rolls, in one leap, to ${place}`;
  return roll ? `Roll ${roll} to ${place}` : `Start on ${place}`;
}

function announce(step) {
  const { die, cost, weight } = steps[step];
  const sum = weight && `${grouped(die[data.charged] ?? 1)} × ${grouped(weight)}`;
  const done = step > 0 && step === player.last ? ". Done!" : "";
  byId("words").textContent =
    `${movement(steps[step])}${sum && `, for ${sum}`}: cost ${grouped(cost)}${done}`;
  byId("cost").textContent = grouped(cost);
  byId("cost").style.setProperty("--digits", grouped(cost).length);
  const charge = grouped(cost - (steps[step - 1]?.cost ?? 0n));
  byId("charge").textContent = `+${charge} at this step${sum && `: ${sum}`}`;
  for (const side of SIDES) byId(side).firstChild.textContent = die[side];
}

/** Tells of a cell in a note just above it, clear of the finger. */
function describe({ offsetX, offsetY }) {
  const point = scene.ground([offsetX, offsetY]).map(Math.round);
  const [low, high] = board.inView(scene);
  const note = byId("pointed");
  note.hidden = [0, 1].some((i) => point[i] < low[i] || point[i] > high[i]);
  const { number, cost } = board.read(point);
  const place = `(${board.origin.map((at, i) => at + BigInt(point[i])).join(", ")})`;
  const cheapest =
    { "": "not worked out", "-": "can't be reached" }[cost] ?? `cheapest cost ${grouped(cost)}`;
  const facts = number === "#" ? "a wall" : (number && `number ${number}, `) + cheapest;
  note.textContent = `${place}: ${facts}`;
  const { offsetWidth: width, offsetHeight: height } = note;
  const above = offsetY - height - 24;
  const top = above > Math.max(0, -scene.canvas.getBoundingClientRect().top) ? above : offsetY + 24;
  note.style.translate = `${clamp(offsetX - width / 2, 0, scene.width - width)}px ${top}px`;
}

const [low, high] = extent();
setOn("follow", Math.max(...minus(high, low)) > WIDEST_OVERVIEW);
byId(data.charged)?.classList.add("charged");
scene.canvas.addEventListener("pointermove", (event) => event.buttons || describe(event));
scene.canvas.addEventListener("click", describe);
scene.canvas.addEventListener("pointerleave", ({ pointerType }) => {
  if (pointerType === "mouse") byId("pointed").hidden = true;
});
onSwitch("follow", "f", () => {
  Object.assign(scene, { zoom: 1, pan: [0, 0] });
  draw();
});
onSwitch("heat", "h", () => {
  byId("legend").hidden = !isOn("heat");
  draw();
});
player.load(steps.length - 1, steps.length > 60 ? 200 : 500);
orbit(scene, draw, 0.45);

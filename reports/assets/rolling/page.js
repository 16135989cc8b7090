// The rolling cube's page: draws the board and the die, and connects the controls.

const CLOSE = 4; // the cells to each side of the die that stay in view while it is followed
const WIDEST_OVERVIEW = 24;

const scene = new Scene(byId("scene"), 0.2, 0.92);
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
  scene.look(scene.fit(corners(isOn("follow") ? around(CLOSE - 0.7) : extent(), 0.55)));
  if (!isOn("follow"))
    scene.centre = between(die.centre, scene.centre, Math.min(1, 1 / scene.zoom));
  board.drawGround(scene, isOn("heat"));
  drawRoute(scene, board, position);
  board.drawStops(scene);
  board.drawLettering(scene, isOn("heat"));
  scene.paint([
    ...board.obstacles(scene),
    { ...die, size: scaled(die.size, Math.max(1, 12 / scene.scale)) },
  ]);
}

function announce(step) {
  const { roll, leap, cell, die, cost } = steps[step];
  const place = `(${cell.join(", ")})`;
  const rolled = leap ? `${roll} rolls, in one leap, to ${place}` : `Roll ${roll} to ${place}`;
  const done = step > 0 && step === player.last ? ". Done!" : "";
  byId("words").textContent =
    `${step === 0 ? `Start on ${place}` : rolled}: cost ${grouped(cost)}${done}`;
  byId("cost").textContent = grouped(cost);
  byId("cost").style.setProperty("--digits", grouped(cost).length);
  byId("charge").textContent = `+${grouped(cost - (steps[step - 1]?.cost ?? 0n))} at this step`;
  for (const side of SIDES) byId(side).firstChild.textContent = die[side];
}

function describe({ offsetX, offsetY }) {
  const point = scene.ground([offsetX, offsetY]).map(Math.round);
  const [low, high] = board.inView(scene);
  if ([0, 1].some((i) => point[i] < low[i] || point[i] > high[i])) return;
  const { number, cost } = board.read(point);
  const place = `(${board.origin.map((at, i) => at + BigInt(point[i])).join(", ")})`;
  const cheapest =
    { "": "not worked out", "-": "can't be reached" }[cost] ?? `cheapest cost ${grouped(cost)}`;
  const facts = number === "#" ? "a wall" : (number && `number ${number}, `) + cheapest;
  byId("pointed").textContent = `${place}: ${facts}`;
}

const [low, high] = extent();
setOn("follow", Math.max(...minus(high, low)) > WIDEST_OVERVIEW);
byId(data.charged)?.classList.add("charged");
scene.canvas.addEventListener("pointermove", describe);
scene.canvas.addEventListener("pointerdown", describe);
onSwitch("follow", "f", () => {
  scene.zoom = 1;
  draw();
});
onSwitch("heat", "h", () => {
  byId("legend").hidden = !isOn("heat");
  draw();
});
player.load(steps.length - 1, steps.length > 60 ? 200 : 500);
orbit(scene, draw, 0.45);

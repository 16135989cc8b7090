// The pieces that a model file draws: boxes of any size, with marks on their faces.

const ROOM_FOR_A_TAB = 24; // the pixels that a cell needs. In less, only the words name a face.
const ROOM_FOR_ALL_TABS = 56;
const TABS = { left: [-1, 0], right: [1, 0], back: [0, 1], front: [0, -1], bottom: [1, -1] };

function boxOf(board, { cell, size: [wide, deep, high], faces }) {
  const size = [wide, deep, high].map((side) => side - 0.3);
  const centre = plus(board.point(cellOf(cell)), [(wide - 1) / 2, (deep - 1) / 2, size[2] / 2]);
  const face = (axis, sign) => MARKS[faces[SIDES_BY_AXIS[axis][sign < 0 ? 0 : 1]]];
  return { ...PIECE, centre, size, faces, face, label: (axis, sign) => face(axis, sign)?.label };
}

/** The boxes a share `t` of the way from one drawing's pieces to the next's. If just one piece
 * differs, and by a quarter turn, it tips over. Any other change is made halfway through. */
function piecesBetween(board, before, after, t) {
  const lacking = (others) => {
    const texts = new Set(others.map((other) => JSON.stringify(other)));
    return (piece) => !texts.has(JSON.stringify(piece));
  };
  const [gone, come] = [before.filter(lacking(after)), after.filter(lacking(before))];
  const moving = t > 0 && gone.length === 1 && come.length === 1;
  const tipped = moving && tipping(boxOf(board, gone[0]), boxOf(board, come[0]), t);
  if (!tipped) return (t < 0.5 ? before : after).map((piece) => boxOf(board, piece));
  return before.map((piece) => (piece === gone[0] ? tipped : boxOf(board, piece)));
}

function tipping(from, to, t) {
  const shift = minus(to.centre, from.centre).slice(0, 2);
  const along = shift[0] ? 0 : 1;
  const swapped = from.size[along] === to.size[2] && from.size[2] === to.size[along];
  if (!swapped || !shift[along] || shift[1 - along]) return null;
  const [way, angle] = [scaled([X, Y][along], Math.sign(shift[along])), (t * Math.PI) / 2];
  const height = from.size[2] * Math.cos(angle) + from.size[along] * Math.sin(angle);
  const centre = [...between(from.centre, to.centre, t).slice(0, 2), height / 2];
  return { ...from, centre, axes: [X, Y, Z].map((axis) => rotated(axis, cross(Z, way), angle)) };
}

/** A tab beside a piece's top for each other marked face, as most of those can't be seen. */
function drawTabs(scene, { centre, size, faces = {} }) {
  if (scene.scale < (Object.keys(faces).length > 1 ? ROOM_FOR_ALL_TABS : ROOM_FOR_A_TAB)) return;
  for (const [side, index] of Object.entries(faces).filter(([side]) => side in TABS)) {
    const [[dx, dy], { label, fill, ink }] = [TABS[side], MARKS[index]];
    const height = side === "bottom" ? -size[2] / 2 : size[2] / 2;
    const point = plus(centre, [(dx * size[0]) / 2, (dy * size[1]) / 2, height]);
    const style = { size: clamp(0.14 * scene.scale, LEGIBLE, 16), colour: ink, ground: fill };
    scene.label(shortened(label, 5), scene.pixel(point), { ...style, edge: INK, force: true });
  }
}

/** Among several pieces: an arrow from where the latest one to roll was, to where it is. */
function drawLatestRoll(scene, board, before, after) {
  const left = before.filter((piece) => !after.some(({ cell }) => `${cell}` === `${piece.cell}`));
  const came = after.filter((piece) => !before.some(({ cell }) => `${cell}` === `${piece.cell}`));
  if (left.length !== 1 || came.length !== 1) return;
  const [from, to] = [left[0], came[0]].map((piece) => [
    ...boxOf(board, piece).centre.slice(0, 2),
    0,
  ]);
  const [tail, head] = [-0.15, 0.25].map((share) => between(from, to, share));
  const width = clamp(scene.scale * 0.085, 2.5, 8);
  scene.path([tail, head], { stroke: ROUTE, width });
  scene.arrowhead(head, minus(to, from), 3.4 * width, ROUTE);
}

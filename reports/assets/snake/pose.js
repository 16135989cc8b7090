// Where every cubelet is, part of the way from the flat staircase to a folding.
//
// The first step lifts the whole chain, and the last only says that it is done. Each between them
// turns everything from its `first` cubelet on, about the link that leads to that cubelet.

class Chain {
  /** An answer without steps only lies as it is. */
  constructor({ lying, cells = lying, frame, steps = [] }) {
    this.rests = [lying.map((cell) => plus(cell, minus(cells[0], lying[0])))];
    this.steps = steps.map(([first, last, quarters, words, mark, landmark], index) => {
      const before = this.rests.at(-1);
      const axis = first ? minus(before[first], before[first - 1]) : Z;
      const turn = index ? { axis, angle: (quarters * Math.PI) / 2 } : lifting(frame);
      const step = { first, last, words, mark, landmark, ...turn };
      this.rests.push(swung(before, step, 1).map((cell) => cell.map((at) => Math.round(at) + 0)));
      return step;
    });
  }

  /** The centre of each cubelet, and its axes if it is swinging, after `position` steps. */
  pose(position) {
    const [cells, t] = [this.rests[Math.floor(position)], position % 1];
    if (t === 0) return cells.map((centre) => ({ centre }));
    const step = this.steps[Math.floor(position)];
    const axes = [X, Y, Z].map((way) => rotated(way, step.axis, step.angle * t));
    return swung(cells, step, t).map((centre, cubelet) =>
      cubelet < step.first ? { centre } : { centre, axes },
    );
  }

  /** The first and the last cubelet of the segment that a step points. Some steps have none. */
  span(step) {
    return step === 0 ? [0, -1] : [this.steps[step - 1].first, this.steps[step - 1].last];
  }
}

/** The cells a share `t` of the way through a step. */
function swung(cells, { first, axis, angle }, t) {
  const about = (cell) => plus(cells[first], rotated(minus(cell, cells[first]), axis, angle * t));
  return cells.map((cell, cubelet) => (cubelet > first ? about(cell) : cell));
}

/** The least turn that points the staircase's two directions as the folding's first segments. */
function lifting(frame) {
  const signs = [0, 1, -1];
  const axes = signs.flatMap((x) => signs.flatMap((y) => signs.map((z) => [x, y, z]))).slice(1);
  const turns = [0, 1 / 2, 2 / 3, 1].flatMap((share) =>
    axes.map((axis) => ({ axis: scaled(axis, 1 / Math.hypot(...axis)), angle: share * Math.PI })),
  );
  return turns.find(({ axis, angle }) =>
    frame.every((way, i) => distance(rotated([X, Y][i], axis, angle), way) < 1e-9),
  );
}

// Where every cubelet is, part of the way from the flat chain to a folding.
//
// The loose tail is a flat staircase: its segments point `along` and `across` by turns. A step
// swivels it about the last folded segment until `along` points the way that the folding goes.

const OPEN_SIDE = [1, -1, 1]; // a half turn could go either way, and swings by this side

class Chain {
  /** `runs` are the moves in each segment. Without `cells` the chain can only lie flat. */
  constructor(runs, cells) {
    this.runs = runs;
    this.firsts = [0];
    this.swivels = [];
    for (const run of runs) this.firsts.push(this.firsts.at(-1) + run);
    this.origin = cells?.[0] ?? [0, 0, 0];
    let [along, across] = [X, Y];
    for (const first of cells ? this.firsts.slice(0, -1) : []) {
      const way = minus(cells[first + 1], cells[first]);
      const axis = first === 0 && way[2] === 0 ? Z : across;
      const halfTurn = Math.PI * Math.sign(dot(cross(axis, along), OPEN_SIDE));
      const angle = dot(along, way) < 0 ? halfTurn : (Math.PI / 2) * dot(cross(along, way), axis);
      this.swivels.push({ along, across, axis, angle, way });
      [along, across] = [rotated(across, axis, angle).map(Math.round), way];
    }
  }

  /** The centre of each cubelet, and its axes if it is swinging, after `position` steps. */
  pose(position) {
    const current = Math.max(0, Math.ceil(position) - 1);
    const { along = X, across = Y, axis = Z, angle = 0 } = this.swivels[current] ?? {};
    const tail = [along, across].map((way) => rotated(way, axis, angle * (position - current)));
    const turned = position % 1 ? [...tail, cross(...tail)] : undefined; // at rest all are square
    const cubelets = [{ centre: this.origin }];
    this.runs.forEach((run, segment) => {
      const loose = segment >= current;
      const way = loose ? tail[(segment - current) % 2] : this.swivels[segment].way;
      if (segment === current) cubelets.at(-1).axes = turned;
      for (let move = 0; move < run; move++) {
        cubelets.push({
          centre: plus(cubelets.at(-1).centre, way),
          axes: loose ? turned : undefined,
        });
      }
    });
    return cubelets;
  }

  /** The first and the last cubelet of the segment that a step moves. Step 0 moves none. */
  span(step) {
    return step === 0 ? [0, -1] : [this.firsts[step - 1], this.firsts[step]];
  }
}

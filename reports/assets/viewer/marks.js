// The marks that a model file puts on cubelets, cells and faces. Their words are only ever text.

const rgbOf = (hex) => hex.match(/\w\w/g).map((pair) => parseInt(pair, 16));
const MARKS = data.drawings.marks.map((mark) => ({ ...mark, colour: rgbOf(mark.fill) }));
const UNMARKED = { label: "", fill: "#e9e4da", colour: [233, 228, 218], ink: "#1c1a17" };

/** The drawings of an answer, each with all its marks. `cells` has them by the text "x,y". */
function drawingsOf(answer) {
  let cells = new Map();
  const series = data.drawings.answers[data.answers.indexOf(answer)] ?? [];
  return series.map(({ cells: changes = [], cubelets = [], pairs = [], pieces = [] }) => {
    if (changes.length) cells = new Map(cells);
    for (const [cell, index] of changes) {
      if (index === null) cells.delete(String(cell));
      else cells.set(String(cell), MARKS[index]);
    }
    return { cells, cubelets: cubelets.map((index) => MARKS[index]), pairs, pieces };
  });
}

/** A label of at most so many characters. */
function shortened(label, most) {
  const letters = [...label];
  return letters.length <= most ? label : `${letters.slice(0, Math.max(1, most - 1)).join("")}…`;
}

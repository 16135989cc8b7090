// The list of steps and the layers, beside the snake's scene.

/** Scrolls a list, and not the page, to one of its items or else to its start. */
function reveal(list, item) {
  list?.scrollTo(0, (item?.offsetTop ?? 0) - list.clientHeight / 2);
}

class SnakePanel {
  constructor(folding, drawing, steps, go) {
    this.cells = folding.cells;
    this.planned = folding.planned;
    this.steps = steps.map((step, index) =>
      element(
        "button",
        { className: step.mark, tabIndex: -1, onclick: () => go(index + 1) },
        unbroken(`${index + 1}. ${step.words}`),
      ),
    );
    this.cubelets = drawLayers(folding.cells, drawing);
    byId("description").replaceChildren(...unbroken(folding.description));
    byId("guide").hidden = !steps.length;
    byId("caveat").textContent = folding.caveat;
    byId("steps").replaceChildren(...this.steps.map((button) => element("li", {}, [button])));
  }

  /** Marks a step, its segment, and the cubelets that are in their places for good or for now. */
  mark(step, [first, last], held, cells) {
    const astray = cells.findIndex((cell, cubelet) => distance(cell, this.cells[cubelet]) > 0);
    const placed = astray < 0 ? cells.length : step && this.planned ? astray : last + 1;
    this.cubelets.forEach((square, cubelet) => {
      square.classList.toggle("placed", cubelet < placed);
      square.classList.toggle("current", first <= cubelet && cubelet <= last);
      square.classList.toggle("held", held.includes(cubelet));
    });
    this.steps.forEach((button, index) => {
      button.setAttribute("aria-current", index + 1 === step ? "step" : "false");
    });
    reveal(byId("steps"), this.steps[step - 1]);
    reveal(byId("layers"), this.cubelets[last]);
  }
}

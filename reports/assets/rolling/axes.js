// The coordinates along two sides of the board or, where those are out of sight, of the view.

function drawAxes(scene, board) {
  const [low, high] = board.inView(scene);
  const style = { size: LEGIBLE, colour: themed("--accent"), ground: themed("--card") };
  [X, Y].forEach((way, i) => {
    const inwards = [Y, X][i];
    const edge = scaled(inwards, low[1 - i] - 0.55 - 14 / scene.scale);
    const placed = (at, text) => {
      const pixel = scene.pixel(plus(edge, way, at));
      return { at, text, pixel: entry(scene, pixel, scene.flat(inwards), 3.5 * text.length + 3) };
    };
    const pitch = Math.hypot(...scene.flat(way));
    const shown = ticks(board.origin[i], low[i], high[i], pitch)
      .map(({ at, text }) => placed(at, text))
      .filter(({ pixel }) => pixel);
    if (!shown.length) return;
    const last = shown.at(-1);
    const name = placed(last.at + (17 + 3.5 * last.text.length) / pitch, "xy"[i]);
    if (name.pixel) shown.push(name);
    else last.text = name.text;
    for (const { text, pixel } of shown) scene.label(text, pixel, style);
  });
}

/** Where a ray of pixels is first in view, clear of the buttons, unless it comes in at a graze. */
function entry(scene, pixel, way, side) {
  const limits = [
    [side, scene.width - side],
    [56, scene.height - 9],
  ].map((ends, i) => ends.map((end) => (end - pixel[i]) / way[i]).sort((a, b) => a - b));
  const far = Math.max(0, limits[Math.abs(way[0]) > Math.abs(way[1]) ? 0 : 1][0]);
  return limits.every(([from, to]) => from <= far && far < to) ? plus(pixel, way, far) : null;
}

/** Round coordinates from `low` to `high`, which count from `origin`, with room for their text. */
function ticks(origin, low, high, pixelsPerCell) {
  const [first, last] = [low, high].map((at) => origin + BigInt(at));
  const digits = Math.max(String(first).length, String(last).length);
  const least = (11 + 7 * Math.min(digits, 7)) / pixelsPerCell;
  const power = 10n ** BigInt(Math.max(0, Math.floor(Math.log10(least))));
  const stride = [1n, 2n, 5n, 10n].map((times) => times * power).find((one) => one >= least);
  const found = [];
  for (let at = first - (first % stride); at <= last; at += stride) {
    const short = stride < 1000n ? `…${String(at).slice(-5)}` : Number(at).toExponential();
    if (at >= first) found.push({ at: Number(at - origin), text: String(at)[7] ? short : `${at}` });
  }
  return found;
}

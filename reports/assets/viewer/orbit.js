// Turns, pans and zooms a scene by touch, mouse and keys, and redraws it when its look changes.

function orbit(scene, draw, lowestPitch) {
  const { canvas } = scene;
  const turn = ([right, down]) => {
    scene.yaw -= right / 120;
    scene.pitch = clamp(scene.pitch + down / 120, lowestPitch, Math.PI / 2);
    draw();
  };
  const pan = (pixels) => {
    scene.pan = plus(scene.pan, pixels);
    scene.minding = false;
    draw();
  };
  /** Zooms about the scene's focus, or so that what shows at the pixel `from` goes to `to`. */
  const zoom = (times, from = scene.pixel(scene.focus), to = from) => {
    const [before, focus] = [scene.zoom, scene.pixel(scene.focus)];
    scene.zoom = clamp(before * times, 1 / 8, 64);
    pan(minus(to, between(focus, from, scene.zoom / before)));
  };

  const held = new Map();
  const at = ({ offsetX, offsetY }) => [offsetX, offsetY];
  let before;
  canvas.addEventListener("pointerdown", (event) => {
    before = { yaw: scene.yaw, pitch: scene.pitch };
    held.set(event.pointerId, at(event));
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [held.get(event.pointerId), at(event)];
    if (!from || distance(from, to) === 0) return;
    const other = [...held.values()].find((pixel) => pixel !== from);
    held.set(event.pointerId, to);
    if (other) {
      const times = (distance(to, other) || 1) / (distance(from, other) || 1);
      zoom(times, between(from, other, 0.5), between(to, other, 0.5));
    } else (event.shiftKey ? pan : turn)(minus(to, from));
  });
  canvas.addEventListener("pointerup", (event) => held.delete(event.pointerId));
  // The browser takes over a swipe up or down to scroll the page, so its start must turn nothing.
  canvas.addEventListener("pointercancel", (event) => {
    held.delete(event.pointerId);
    Object.assign(scene, before);
    draw();
  });
  canvas.addEventListener("touchmove", (event) => {
    if (event.touches.length > 1 && event.cancelable) event.preventDefault();
  });
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return; // a touchpad's pinch comes as the wheel with Ctrl
    event.preventDefault();
    zoom(Math.exp(-clamp(event.deltaY, -25, 25) / 100), at(event));
  });

  for (const [key, way] of Object.entries({ a: [-1, 0], d: [1, 0], w: [0, -1], s: [0, 1] }))
    onKey(key, (event) => (event.shiftKey ? pan(scaled(way, -40)) : turn(scaled(way, 16))));
  onPress("closer", ["+", "="], () => zoom(1.3));
  onPress("further", ["-"], () => zoom(1 / 1.3));
  onPress("reset", ["0"], () => {
    Object.assign(scene, scene.home);
    draw();
  });

  new ResizeObserver(draw).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}

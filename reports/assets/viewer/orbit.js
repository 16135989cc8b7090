// Turns and zooms a scene by dragging, buttons and keys, and redraws it when its look changes.

function orbit(scene, draw, lowestPitch) {
  const { canvas } = scene;
  const turn = (yaw, pitch) => {
    scene.yaw += yaw;
    scene.pitch = clamp(scene.pitch + pitch, lowestPitch, Math.PI / 2);
    draw();
  };
  const zoom = (times) => {
    scene.zoom = clamp(scene.zoom * times, 1 / 8, 64);
    draw();
  };

  let held = null;
  canvas.addEventListener("pointerdown", (event) => {
    held = event;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (held?.pointerId !== event.pointerId) return;
    turn((held.clientX - event.clientX) / 120, (event.clientY - held.clientY) / 120);
    held = event;
  });
  canvas.addEventListener("lostpointercapture", () => (held = null));

  const notch = Math.PI / 24;
  onKey("a", () => turn(notch, 0));
  onKey("d", () => turn(-notch, 0));
  onKey("w", () => turn(0, -notch));
  onKey("s", () => turn(0, notch));
  onPress("closer", ["+", "="], () => zoom(1.3));
  onPress("further", ["-"], () => zoom(1 / 1.3));
  onPress("reset", ["0"], () => {
    Object.assign(scene, scene.home);
    draw();
  });

  new ResizeObserver(draw).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}

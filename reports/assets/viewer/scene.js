// Draws boxes, lines and lettering on a canvas, in parallel projection. That maps every flat
// face by an affine transform, so the canvas can draw on a face as it would on paper.

const FONT = "system-ui, sans-serif";
const SMALLEST_LETTERS = 7;
const TOOLS = 50; // the pixels that the buttons take from the top
const LIGHT = [-0.25, -0.55, 0.8];

const shaded = (rgb, light) => `rgb(${rgb.map((value) => Math.round(value * light))})`;

class Scene {
  constructor(canvas, yaw, pitch) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.home = { yaw, pitch, zoom: 1, pan: [0, 0] };
    Object.assign(this, this.home);
  }

  /** Clears the canvas, and points the camera with a further tilt and turn. `look` must follow. */
  begin(tilt = 0, turn = 0) {
    const [canvas, yaw] = [this.canvas, this.yaw + turn];
    const pitch = Math.min(this.pitch + tilt, Math.PI / 2);
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    this.density = devicePixelRatio;
    canvas.width = Math.round(this.width * this.density);
    canvas.height = Math.round(this.height * this.density);
    this.right = [Math.cos(yaw), Math.sin(yaw), 0];
    this.up = rotated(Z, this.right, -pitch);
    this.near = cross(this.right, this.up);
    Object.assign(this.pen, { textAlign: "center", lineJoin: "round", lineCap: "round" });
    Object.assign(this, { painted: [], lettered: [], tags: [] });
  }

  /** The view, a centre and pixels to the unit, in which the points just fit. */
  fit(points, margin = 12) {
    const [low, high] = bounds(points.map((p) => [dot(p, this.right), dot(p, this.up)]));
    const [[across, along], [x, y]] = [minus(high, low), between(low, high, 0.5)];
    const [width, height] = [this.width - 2 * margin, this.height - TOOLS - 1.2 * margin];
    const scale = Math.min(width / across, height / along, 130);
    return { centre: plus(scaled(this.right, x), this.up, y), scale };
  }

  /** Takes the view `from`, or one a share `t` of the way to `to`. A zoom leaves `focus` still.
   * While it is `minding` a step, it undoes as much of a zoom or a pan as would hide `kept`. */
  look(focus, kept, from, to = from, t = 0) {
    const aim = () => {
      this.focus = focus;
      this.centre = between(focus, between(from.centre, to.centre, t), 1 / this.zoom);
      this.scale = this.zoom / ((1 - t) / from.scale + t / to.scale);
      return bounds(kept.map((point) => this.pixel(point)));
    };
    let [low, high] = aim();
    if (!this.minding || (this.zoom === 1 && !this.pan.some(Boolean))) return;
    const [least, most] = [
      [0, TOOLS],
      [this.width, this.height],
    ];
    const spare = Math.min(...[0, 1].map((i) => (most[i] - least[i]) / (high[i] - low[i])));
    this.zoom = Math.min(this.zoom, Math.max(1, this.zoom * spare));
    [low, high] = aim();
    const beyond = (i) => Math.max(0, high[i] - most[i]) - Math.max(0, least[i] - low[i]);
    this.pan = minus(this.pan, [0, 1].map(beyond));
  }

  /** A direction, in pixels. */
  flat(direction) {
    return [dot(direction, this.right) * this.scale, -dot(direction, this.up) * this.scale];
  }

  /** A point, in pixels. The middle is set low, to clear the buttons. */
  pixel(point) {
    const middle = plus([this.width / 2, (this.height + TOOLS) / 2 - 10], this.pan);
    return plus(middle, this.flat(minus(point, this.centre)));
  }

  /** The point on the plane z = 0 that shows at a pixel. */
  ground(pixel) {
    const [x, y] = scaled(minus(pixel, this.pixel(this.centre)), 1 / this.scale);
    const point = plus(plus(this.centre, this.right, x), this.up, -y);
    return plus(point, this.near, -point[2] / this.near[2]);
  }

  /** Sets the pen to draw on the plane through `origin`, in units of `across` and `down`. */
  onPlane(origin, across, down) {
    const matrix = [...this.flat(across), ...this.flat(down), ...this.pixel(origin)];
    this.pen.setTransform(...scaled(matrix, this.density));
  }

  /** Writes on a face with sides `a` and `b`, whichever way up is easiest to read, and so far
   * below its middle as `drop` says. */
  write(text, middle, [a, b], { size, colour, room = 0.8, weight = 600, drop = 0 }) {
    const height = Math.min(size, room / (0.66 * text.length));
    if (height * this.scale < SMALLEST_LETTERS) return;
    const sides = [a, b, scaled(a, -1), scaled(b, -1)];
    const most = (ways, way) => ways.reduce((p, q) => (dot(q, way) > dot(p, way) ? q : p));
    const normal = cross(a, b);
    const outwards = scaled(normal, Math.sign(dot(normal, this.near)));
    const across =
      Math.abs(normal[2]) < 0.01 ? cross(most(sides, Z), outwards) : most(sides, this.right);
    this.onPlane(middle, scaled(across, height / 20), scaled(cross(across, outwards), height / 20));
    Object.assign(this.pen, { fillStyle: colour, font: `${weight} 20px ${FONT}` });
    this.pen.fillText(text, 0, 7 + (20 * drop) / height);
    this.lettered.push({ text, pixel: this.pixel(middle), size: height * this.scale });
  }

  /** Writes upright around a pixel, or up to it from a `side`, with `size` in pixels. It gives way
   * to any tag, which is a label with a `ground`. All lettering is kept as `lettered`. */
  label(text, pixel, { size, colour, ground, edge, halo, weight = 600, side = 0, force }) {
    const { pen } = this;
    pen.font = `${weight} ${size}px ${FONT}`;
    const reach = plus(
      [pen.measureText(text).width / 2, 0.4 * size],
      [0.3, 0.3],
      ground ? size : 0,
    );
    pixel = plus(pixel, [-side * reach[0], 0]);
    const meets = (tag) =>
      pixel.every((at, i) => Math.abs(at - tag.pixel[i]) < reach[i] + tag.reach[i]);
    if (!force && this.tags.some(meets)) return false;
    pen.setTransform(...scaled([1, 0, 0, 1, ...pixel], this.density));
    if (ground) {
      this.tags.push({ pixel, reach });
      pen.fillStyle = ground;
      pen.beginPath();
      pen.roundRect(...scaled(reach, -1), ...scaled(reach, 2), size / 2);
      pen.fill();
      Object.assign(pen, { strokeStyle: edge, lineWidth: 1 });
      if (edge) pen.stroke();
    }
    Object.assign(pen, { fillStyle: colour, strokeStyle: halo, lineWidth: 4 });
    if (halo) pen.strokeText(text, 0, 0.35 * size);
    pen.fillText(text, 0, 0.35 * size);
    this.lettered.push({ text, pixel, size, reach });
    return true;
  }

  /** The head of an arrow that points along `way`, with `size` in pixels. */
  arrowhead(point, way, size, fill) {
    const { pen } = this;
    const [x, y] = this.flat(way);
    pen.setTransform(...scaled([1, 0, 0, 1, ...this.pixel(point)], this.density));
    pen.rotate(Math.atan2(y, x));
    pen.scale(size, size);
    pen.fillStyle = fill;
    pen.fill(new Path2D("M.6 0L-.5 .55V-.55z"));
  }

  /** Strokes or fills a path through points, with widths in pixels. */
  path(points, { fill, stroke, width = 1, dashes = [] }) {
    const { pen } = this;
    pen.setTransform(this.density, 0, 0, this.density, 0, 0);
    pen.beginPath();
    for (const point of points) pen.lineTo(...this.pixel(point));
    Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
    if (fill) pen.closePath();
    if (fill) pen.fill();
    pen.setLineDash(dashes);
    if (stroke) pen.stroke();
    pen.setLineDash([]);
  }

  /** Paints boxes from the back to the front, and keeps them as `painted`. */
  paint(boxes) {
    const reach = 2 * this.scale;
    const depth = (box) => dot(box.centre, this.near);
    const seen = boxes
      .filter(({ centre }) => {
        const [x, y] = this.pixel(centre);
        return x > -reach && x < this.width + reach && y > -reach && y < this.height + reach;
      })
      .sort((a, b) => depth(a) - depth(b));
    for (const box of seen) this.box(box);
    this.painted = this.painted.concat(seen);
    this.pen.globalAlpha = 1;
  }

  /** `label`, `covered` and `face` are asked about each face, by its axis's index and its sign.
   * `face` may give it a `colour` and an `ink` of its own. A `sublabel` goes under each label. */
  box({ centre, size, axes = [X, Y, Z], rim, label, sublabel, covered, face, alpha = 1, ...own }) {
    const { pen } = this;
    pen.globalAlpha = alpha;
    axes.forEach((axis, i) => {
      const sign = dot(axis, this.near) < 0 ? -1 : 1;
      if (covered?.(i, sign)) return;
      const { colour, ink } = face?.(i, sign) ?? own;
      const [j, k] = [(i + 1) % 3, (i + 2) % 3];
      const [w, h] = [size[j], size[k]];
      const middle = plus(centre, axis, (sign * size[i]) / 2);
      const light = 0.8 + 0.24 * sign * dot(axis, LIGHT);
      const bevel = Math.min(w, h) * (rim ? 0.085 : 0.035);
      this.onPlane(middle, axes[j], axes[k]);
      pen.fillStyle = shaded(rim ?? colour, rim ? light : light * 0.84);
      pen.fillRect(-w / 2, -h / 2, w, h);
      pen.fillStyle = shaded(colour, light);
      pen.beginPath();
      pen.roundRect(bevel - w / 2, bevel - h / 2, w - 2 * bevel, h - 2 * bevel, 0.07);
      pen.fill();
      const text = label?.(i, sign);
      if (text && sign * dot(axis, this.near) > 0.3) {
        const side = Math.min(w, h);
        const write = (words, size, drop) => {
          const style = { size: size * side, colour: ink, room: 0.78 * side, drop: drop * side };
          this.write(words, middle, [axes[j], axes[k]], style);
        };
        write(text, sublabel ? 0.38 : 0.44, sublabel ? -0.17 : 0);
        if (sublabel) write(sublabel, 0.32, 0.2);
      }
    });
  }
}

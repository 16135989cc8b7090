// Steps or plays through a sequence. `position` runs from 0 to `last`, and is fractional while
// a step is under way; `step` is the whole number that it is heading for.

class Player {
  /** `draw` is called for every frame, and `announce` once for each step. */
  constructor(draw, announce) {
    Object.assign(this, { draw, announce, position: 0, step: 0, playing: false, cancel() {} });
    this.icons = { play: byId("play").querySelector("path").getAttribute("d") };
    this.icons.pause = "M6 5h4v14H6zM14 5h4v14h-4z";
    onPress("first", ["Home"], () => this.go(0));
    onPress("previous", ["ArrowLeft"], () => this.go(this.step - 1));
    onPress("play", [" "], () => (this.playing ? this.setPlaying(false) : this.play()));
    onPress("next", ["ArrowRight"], () => this.go(this.step + 1));
    onPress("last", ["End"], () => this.go(this.last));
    byId("slider").addEventListener("input", ({ target }) => this.go(target.valueAsNumber));
  }

  /** Starts on a sequence whose steps take `pace` milliseconds each. */
  load(last, pace, step = 0) {
    Object.assign(this, { last, pace, step });
    byId("slider").max = last;
    byId("player").hidden = byId("player-keys").hidden = last === 0;
    this.go(step);
  }

  go(step) {
    this.setPlaying(false);
    this.move(clamp(step, 0, this.last));
  }

  play() {
    if (this.step === this.last) this.move(0);
    this.setPlaying(true);
    this.advance();
  }

  advance() {
    if (this.playing && this.step < this.last) this.move(this.step + 1);
    else this.setPlaying(false);
  }

  /** A move to the next or the previous step is animated, and any other is a jump. */
  move(step) {
    const from = this.step;
    const show = (position) => {
      this.position = position;
      this.draw();
    };
    this.cancel();
    this.step = byId("slider").value = step;
    byId("counter").textContent = `${step} / ${this.last}`;
    this.announce(step);
    if (Math.abs(step - from) !== 1) return show(step);
    this.cancel = animate(
      this.pace,
      (t) => show(from + (step - from) * t),
      () => this.advance(),
    );
  }

  setPlaying(playing) {
    this.playing = playing;
    byId("play").setAttribute("aria-label", playing ? "Pause" : "Play");
    byId("play")
      .querySelector("path")
      .setAttribute("d", this.icons[playing ? "pause" : "play"]);
    byId("words").setAttribute("aria-live", playing ? "off" : "polite");
  }
}

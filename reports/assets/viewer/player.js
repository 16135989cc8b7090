// Chooses an answer, and steps or plays through it. `position` runs from 0 to `last`, and is
// fractional while a step is under way; `step` is the whole number that it is heading for.

const READING = 300; // the milliseconds that play allows for each word of a step

/** On a phone the cards are below the picture, which may have scrolled out of sight. */
const showStage = () => document.querySelector(".stage").scrollIntoView({ block: "nearest" });

/** The button at the foot of a phone's first screen names the cards that are below it. */
function offerMore() {
  const titles = [...document.querySelectorAll("aside section:not([hidden]) > h2")];
  const names = titles.map((title) => title.firstChild.textContent.trim());
  byId("more").textContent = `↓ ${names.join(" · ")}`;
  byId("more").onclick = () => document.querySelector("aside").scrollIntoView();
}

class Player {
  /** The page's `choose` takes up an answer, and gives its `first` and `last` steps and the `pace`
   * in milliseconds. Its `draw` is called for every frame, and `announce` gives a step's words. */
  constructor(scene, page) {
    Object.assign(this, { scene, page, position: 0, step: 0, playing: false, cancel() {} });
    this.icons = { play: byId("play").querySelector("path").getAttribute("d") };
    this.icons.pause = "M6 5h4v14H6zM14 5h4v14h-4z";
    onPress("first", ["Home"], () => this.go(0));
    onPress("previous", ["ArrowLeft"], () => this.go(this.step - 1));
    onPress("play", [" "], () => (this.playing ? this.setPlaying(false) : this.play()));
    onPress("next", ["ArrowRight"], () => this.go(this.step + 1));
    onPress("last", ["End"], () => this.go(this.last));
    onSwitch("fast", "q", () => this.playing && this.position === this.step && this.advance());
    byId("slider").addEventListener("input", ({ target }) => this.go(target.valueAsNumber));
    // A finished answer gives way to a finished one, so that answers are easy to compare.
    byId("chooser").addEventListener("change", ({ target }) => {
      this.load(target.selectedIndex, this.step > 0 && this.step === this.last ? Infinity : NaN);
    });
    addEventListener("hashchange", () => this.followAddress());
  }

  /** The address holds the answer and the step, so that a reload loses neither. */
  followAddress() {
    const asked = (name) => parseInt(new URLSearchParams(location.hash.slice(1)).get(name));
    this.load(clamp(asked("answer") || 1, 1, data.answers.length) - 1, asked("step"));
  }

  writeAddress() {
    try {
      history.replaceState(null, "", `#answer=${this.answer + 1}&step=${this.step}`);
    } catch {} // a page in a frame may have no address, and Safari limits how often it changes
  }

  load(answer, step) {
    const { first, last, pace } = this.page.choose(data.answers[answer]);
    step = clamp(Number.isNaN(step) ? first : step, 0, last);
    Object.assign(this, { answer, last, pace, step });
    byId("chooser").selectedIndex = answer;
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
      this.page.draw();
    };
    this.cancel();
    this.step = byId("slider").value = step;
    byId("counter").textContent = this.last ? `${step} / ${this.last}` : "";
    const words = this.page.announce(step);
    byId("words").replaceChildren(...unbroken(words));
    byId("words").classList.toggle("long", words.length > 110);
    this.scene.minding = true;
    this.writeAddress();
    if (Math.abs(step - from) !== 1) return show(step);
    this.cancel = animate(
      this.pace,
      (t) => show(from + (step - from) * t),
      () => this.linger(words),
    );
  }

  /** Leaves time to read a step's words before the next one is played. */
  linger(words) {
    if (!this.playing || this.step === this.last) return this.setPlaying(false);
    const reading = isOn("fast") ? 0 : READING * words.split(" ").length;
    const timer = setTimeout(() => this.advance(), reading - this.pace);
    this.cancel = () => clearTimeout(timer);
  }

  setPlaying(playing) {
    this.playing = playing;
    byId("play").setAttribute("aria-label", playing ? "Pause" : "Play");
    byId("play")
      .querySelector("path")
      .setAttribute("d", this.icons[playing ? "pause" : "play"]);
    byId("fast").hidden = !playing;
    byId("words").setAttribute("aria-live", playing ? "off" : "polite");
  }
}

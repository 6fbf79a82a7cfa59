// A game's clock, which runs only while the page is visible and is kept between visits.

import { load, save } from "./store.js";

/**
 * A time as 4:07 or 1:04:07.
 * @param {number} milliseconds
 */
export function clock(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  const [first, ...rest] = parts[0] > 0 ? parts : parts.slice(1);
  return [first, ...rest.map((part) => `${part}`.padStart(2, "0"))].join(":");
}

export class Timer {
  #playing = false;
  /** @type {number | null} When the time was last added up, while the clock runs. */
  #since = null;

  /**
   * @param {string} key Where the time is stored.
   * @param {HTMLElement} face
   * @param {AbortSignal} signal Stops the clock for good.
   */
  constructor(key, face, signal) {
    this.key = key;
    this.face = face;
    this.elapsed = load(key, 0);
    const ticking = setInterval(() => this.#tick(), 500);
    document.addEventListener("visibilitychange", () => this.#tick(), { signal });
    signal.addEventListener("abort", () => {
      this.run(false);
      clearInterval(ticking);
    });
  }

  /** @param {boolean} playing */
  run(playing) {
    this.#playing = playing;
    this.#tick();
  }

  reset() {
    this.elapsed = 0;
    this.#since = performance.now();
  }

  #tick() {
    const now = performance.now();
    if (this.#since !== null) {
      this.elapsed += now - this.#since;
      save(this.key, Math.round(this.elapsed));
    } else {
      // Another tab may have run the clock while this one stood.
      this.elapsed = load(this.key, this.elapsed);
    }
    this.#since = this.#playing && document.visibilityState === "visible" ? now : null;
    this.face.textContent = clock(this.elapsed);
  }
}

// What every game shares: its frame, and sending its actions to the server one at a time.

import { Refusal, ask } from "./api.js";
import { find, say, setTexts, showLegend, template } from "./dom.js";
import { load, save } from "./store.js";

/** @typedef {{type: string, [detail: string]: unknown}} Action */

/** @template Game, View */
export class Table {
  /** @type {Game | null} */
  #game = null;
  #queue = Promise.resolve();
  #pending = 0;
  #isSaved = false;

  /**
   * @param {import("./main.js").Visit} visit
   * @param {import("./api.js").Item} item
   * @param {string} keys The keyboard's controls, in words.
   * @param {(game: Game, view: View, action: Action) => void} show
   */
  constructor({ main, signal }, item, keys, show) {
    main.replaceChildren(template("table"));
    this.root = find(main, ".table");
    this.stage = find(main, ".stage");
    this.item = item;
    this.signal = signal;
    this.show = show;
    find(main, ".panel").prepend(template(item.kind));
    find(main, "h1").textContent = item.name ?? item.id.replace(/^@/, "");
    find(main, ".source").setAttribute("href", `#workbench/${encodeURIComponent(item.id)}`);
    setTexts(main, { about: item.about ?? "", keys });
    showLegend(main, item.legend);
  }

  /**
   * Takes up the saved game, unless the spec has changed since or the game is damaged.
   * @param {Action} look
   */
  async resume(look) {
    this.#game = this.#saved();
    // The game may have gone on in another tab, and a move from the old position would undo that.
    const catchUp = () => {
      const saved = this.#saved();
      if (this.#pending > 0 || !this.#isSaved || saved === null) return;
      if (JSON.stringify(saved) === JSON.stringify(this.#game)) return;
      this.#game = saved;
      this.act(look);
    };
    addEventListener("focus", catchUp, { signal: this.signal });
    const refusal = await this.act(look);
    if (refusal?.status === 422) await this.act({ ...look, fresh: true });
  }

  /** @returns {Game | null} */
  #saved() {
    const saved = load(`game/${this.item.id}`, { spec: "", game: this.#game });
    return saved.spec === this.item.toml ? saved.game : null;
  }

  /**
   * Plays an action after those before it. One that is `fresh` starts from the spec's own puzzle.
   * @param {Action} action
   * @returns {Promise<Refusal | void>}
   */
  act(action) {
    this.#count(1);
    const sent = this.#queue.then(() => this.#send(action)).finally(() => this.#count(-1));
    this.#queue = sent.then(() => {}, reportError);
    return sent;
  }

  /** @param {Action} action */
  async #send(action) {
    const { id, kind, toml: spec } = this.item;
    const request = { spec, game: action.fresh ? null : this.#game, action };
    /** @type {{game: Game, view: View} | Refusal} */
    const reply = await ask(kind, request, this.signal);
    if (this.signal.aborted) return;
    if (reply instanceof Refusal) {
      say(this.root, reply.lines, "bad");
      return reply;
    }
    this.show(reply.game, reply.view, { ...action, fresh: request.game === null });
    this.#game = reply.game;
    this.#isSaved = save(`game/${id}`, { spec, game: reply.game });
    if (!this.#isSaved) say(this.root, ["This browser cannot save the game."], "bad");
  }

  /** @param {number} change */
  #count(change) {
    this.#pending += change;
    this.root.ariaBusy = `${this.#pending > 0}`;
  }

  /**
   * Hands `handle` each key, as "n" or "Ctrl+z", unless it is meant for a field or the browser.
   * @param {(key: string, event: KeyboardEvent) => boolean} handle Says whether it used the key.
   */
  onKey(handle) {
    /** @param {KeyboardEvent} event */
    const listener = (event) => {
      if (
        event.altKey ||
        (event.target instanceof Element && event.target.matches("input, select"))
      )
        return;
      const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
      if (handle(event.ctrlKey || event.metaKey ? `Ctrl+${key}` : key, event))
        event.preventDefault();
    };
    document.addEventListener("keydown", listener, { signal: this.signal });
  }
}

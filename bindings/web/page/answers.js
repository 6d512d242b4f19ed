// The answer that is shown, the search for the next one, and the solutions that have been seen.

import { byId, say, showTimes } from "./display.js";
import { Runner } from "./runner.js";

/**
 * @typedef {import("./runner.js").Question} Question
 * @typedef {import("./runner.js").Reply} Reply
 * @typedef {import("./runner.js").Setting} Setting
 * @typedef {import("./runner.js").Stated} Stated
 */

/** @param {[number, number] | null} bounds */
const boundsInWords = (bounds) => (bounds ? `between ${bounds[0]} and ${bounds[1]} pieces` : "");

export class Answers {
  /** While a new question is being answered, this has all but the answer. @type {Reply | null} */
  shown = null;
  isSearching = false;
  /** The solutions that Previous and Next pass through, and how far the listing has come. @type {Reply[]} */
  #seen = [];
  #listed = 0;
  #searcher = new Runner();
  /** How many searches have been started or abandoned. */
  #turn = 0;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get hasPrevious() {
    return this.#place > 0;
  }

  get #place() {
    return this.shown ? this.#seen.indexOf(this.shown) : -1;
  }

  /** Ends a search. What is known so far stays in view. */
  stop() {
    this.#searcher.stop();
  }

  /** Ends a search, and shows no answer. */
  dismiss() {
    this.#abandon();
    this.#seen = [];
    this.#listed = 0;
    for (const id of ["elapsed", "viewer", "times"]) byId(id).replaceChildren();
    this.#show(null);
  }

  /** Asks a new question, and gives the reply if it is a whole answer. @param {Question} question @param {Stated} problem @param {Setting[]} options */
  async ask(question, problem, options = []) {
    this.dismiss();
    const reply = await this.#search(question, problem, options, true);
    if (reply) this.#show(reply);
    if (reply?.solution) this.#seen.push(reply);
    return reply?.errors.length === 0 ? reply : null;
  }

  previous() {
    if (this.hasPrevious) this.#revisit(-1);
  }

  /** The next solution of the answer that is shown, or else the first of this `problem`. @param {Stated} problem */
  async next(problem) {
    const { shown } = this;
    if (!shown?.solution) {
      if (await this.ask({ name: "listed", number: 1 }, problem)) this.#listed = 1;
      return;
    }
    if (this.#place + 1 < this.#seen.length) return this.#revisit(1);

    let reply;
    // The solution that was found by itself may be the listing's first.
    do {
      reply = await this.#search({ name: "listed", number: this.#listed + 1 }, shown.problem, [], false);
      if (reply?.solution) this.#listed += 1;
    } while (reply?.solution === shown.solution);
    this.#add(reply);
  }

  /** @param {Stated} problem As for `next`. */
  async random(problem) {
    /** @type {Setting[]} */
    const options = [["seed", String(Math.floor(Math.random() * 1e6))]];
    if (this.shown?.solution) this.#add(await this.#search({ name: "random" }, this.shown.problem, options, false));
    else await this.ask({ name: "random" }, problem, options);
  }

  /** Shows a further solution, or says why there is none. @param {Reply | null} reply */
  #add(reply) {
    if (reply?.solution) this.#seen.push(reply);
    else if (reply) say({ notice: reply.errors.join("\n") || reply.answer });
    this.#show(reply?.solution ? reply : this.shown);
  }

  /** @param {number} steps */
  #revisit(steps) {
    this.#abandon();
    this.#show(this.#seen[this.#place + steps]);
  }

  /** @param {Reply | null} reply */
  #show(reply) {
    this.shown = reply;
    this.#onChange();
  }

  #abandon() {
    this.#turn += 1;
    this.#searcher.stop();
    this.isSearching = false;
  }

  /**
   * Runs a search and shows its progress. A question that `isNew` is shown from the start. There is no reply if something
   * else has taken the search's place, or a search for a further solution is stopped.
   * @param {Question} question @param {Stated} problem @param {Setting[]} options @param {boolean} isNew
   */
  async #search(question, problem, options, isNew) {
    this.#abandon();
    const turn = this.#turn;
    this.isSearching = true;
    this.#onChange();

    const started = performance.now();
    /** @type {[number, number] | null} */
    let bounds = null;
    /** @type {import("./runner.js").Timed[]} */
    const times = [];
    const showTime = () => turn === this.#turn && say({ elapsed: `${((performance.now() - started) / 1000).toFixed(2)} s ${boundsInWords(bounds)}` });
    const hear = (/** @type {import("./runner.js").News} */ news) => {
      if ("timed" in news) {
        times.push(news.timed);
        return showTimes(times);
      }
      ({ bounds } = news);
      if (news.fraction > 0) byId("progress").value = String(news.fraction);
    };
    byId("progress").removeAttribute("value");
    const clock = setInterval(showTime, 100);

    const posing = isNew ? this.#searcher.run({ action: "pose", question, problem, options }) : null;
    const answering = this.#searcher.run({ action: "answer", question, problem, options }, hear);
    const posed = await posing;
    if (posed && turn === this.#turn) this.#show(posed);
    const reply = await answering;
    clearInterval(clock);
    if (turn !== this.#turn) return null;

    const remarks = bounds ? [`The optimum is ${boundsInWords(bounds)}.`] : [];
    bounds = null;
    showTime();
    this.#abandon();
    if (!reply) this.#show(posed ? { ...posed, answer: "Stopped", remarks } : this.shown);
    // A refusal does not say what was asked.
    return reply && posed && !reply.subject ? { ...posed, errors: reply.errors } : reply;
  }
}

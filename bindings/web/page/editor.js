// The problem that the fields state: its history, its address, and what the library makes of it.

import { DEFAULTS, Fault, asMarks, givenFields, ownPieces, stated, toAddress, withoutOwnPieces } from "./problem.js";
import { Runner } from "./runner.js";

/**
 * @typedef {import("./problem.js").Problem} Problem
 * @typedef {import("./problem.js").Field} Field
 * @typedef {import("./runner.js").Reply} Reply
 */

/** A piece that is put by hand changes no answer, and nor does the viewer. @param {Problem} problem */
const essence = (problem) => toAddress({ ...problem, marks: asMarks(withoutOwnPieces(problem.marks).split("/")), stepper: "", step: "" });

export class Editor {
  problem = { ...DEFAULTS };
  /** The last reply about a problem that had no fault. @type {Reply | null} */
  survey = null;
  /** @type {Fault | null} */
  fault = null;
  /** The problems that Undo and Redo lead to, the nearest last. @type {Problem[]} */
  past = [];
  /** @type {Problem[]} */
  future = [];
  /** It has a worker of its own, so the board answers a click while a search runs. */
  reader = new Runner();
  /** @type {Promise<void>} */
  #judging = Promise.resolve();
  #hooks;

  /** @param {{onChange: (isNew: boolean, old: Problem) => void, onJudged: () => void}} hooks `isNew` unless every answer stays the same. */
  constructor(hooks) {
    this.#hooks = hooks;
  }

  /** Changes some fields, in a way that can be undone. @param {Partial<Problem>} fields @param {Fault | null} fault One that the caller knows of. */
  edit(fields, fault = null) {
    const next = { ...this.problem, ...fields };
    if (toAddress({ ...next, step: "" }) !== toAddress({ ...this.problem, step: "" })) {
      this.past.push(this.problem);
      this.future = [];
    }
    this.#become(next, fields.step, fault);
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /** Keeps the viewer's step in the address. @param {string} step */
  keepStep(step) {
    this.problem.step = step;
    history.replaceState(null, "", toAddress(this.problem));
  }

  /** Waits until the library has judged the latest problem, and tells whether that has no fault. */
  async isSound() {
    let awaited;
    while (awaited !== this.#judging) await (awaited = this.#judging);
    return this.fault === null;
  }

  /** @param {Problem[]} from @param {Problem[]} to */
  #travel(from, to) {
    const problem = from.pop();
    if (!problem) return;
    to.push(this.problem);
    this.#become(problem, undefined, null);
  }

  /** @param {Problem} problem @param {string | undefined} step @param {Fault | null} fault */
  #become(problem, step, fault) {
    const old = this.problem;
    const isNew = essence(problem) !== essence(old) || fault !== null;
    this.problem = { ...problem, step: old.step };
    this.#hooks.onChange(isNew, old);
    this.keepStep(step ?? this.problem.step);
    this.#judging = this.#judge(this.problem, givenFields(problem).filter((name) => problem[name] !== old[name]), fault);
  }

  /** @param {Problem} problem @param {Field[]} changed @param {Fault | null} known */
  async #judge(problem, changed, known) {
    let result = known ?? (await this.#ask(problem));
    if (!known && result instanceof Fault && !result.field) result = new Fault(result.message, await this.#culprit(problem, changed, result));
    if (problem !== this.problem) return;
    this.fault = result instanceof Fault ? result : null;
    if (!(result instanceof Fault)) this.survey = result;
    this.#hooks.onJudged();
  }

  /** @param {Problem} problem @returns {Promise<Reply | Fault>} */
  async #ask(problem) {
    try {
      const reply = /** @type {Reply} */ (await this.reader.run({ action: "survey", problem: stated(problem), own: ownPieces(problem) }));
      return reply.errors.length > 0 ? new Fault(reply.errors.join("\n")) : reply;
    } catch (error) {
      if (error instanceof Fault) return error;
      throw error;
    }
  }

  /**
   * The field that a fault belongs to: the first, of those just `changed` and then of the others, at whose default it goes away.
   * @param {Problem} problem @param {Field[]} changed @param {Fault} fault
   */
  async #culprit(problem, changed, fault) {
    /** @type {Field | undefined} */
    let suspect;
    // The other fields are about what is placed, so of several that have changed, that is the last suspect.
    const pieceLast = (/** @type {Field[]} */ fields) => [...fields].sort((a, b) => Number(a === "piece") - Number(b === "piece"));
    for (const field of new Set([...pieceLast(changed), ...pieceLast(givenFields(problem))])) {
      const size = field === "rows" ? { columns: DEFAULTS.columns } : {};
      const without = await this.#ask({ ...problem, ...size, [field]: DEFAULTS[field] });
      if (!(without instanceof Fault)) return field;
      // With several faults, one gives way to the next.
      if (without.message !== fault.message) suspect ??= field;
    }
    return suspect;
  }
}

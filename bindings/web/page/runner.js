// The page's way to the library, which runs as WebAssembly in a worker. The crate in `src` has the other end.

/**
 * @typedef {[name: string, value: string]} Setting An option, by the name that the command has for it.
 * @typedef {{settings: Setting[], files: {setting: string, name: string, text: string}[]}} Stated A problem.
 * @typedef {[square: number, kind: number]} OwnPiece Squares count from 0, in reading order.
 *
 * @typedef {object} Question
 * @property {"count" | "frequencies" | "solve" | "listed" | "random" | "max" | "min" | "compare" | "explain" | "dimacs" | "dlx"} name
 * @property {number} [number] For `listed`: which solution, from 1.
 *
 * @typedef {{action: "names"}
 *   | {action: "read", problem: Stated}
 *   | {action: "survey" | "draw", problem: Stated, own: OwnPiece[]}
 *   | {action: "pose" | "answer", problem: Stated, question: Question, options: Setting[]}} Call
 *
 * @typedef {object} Reply
 * @property {string[]} errors
 * @property {string} family `pieces`, `tiles` or `sudoku`.
 * @property {string} subject What was asked, in words.
 * @property {string} command The line that asks it of the command.
 * @property {Stated} problem The problem that has the answer's solutions.
 * @property {string} answer
 * @property {string | null} number A count or an optimal size.
 * @property {string | null} solution On one line.
 * @property {string} caption What the picture shows, if the answer has one.
 * @property {string[]} remarks
 * @property {import("./board.js").View | null} view
 * @property {{rows: number, columns: number, grid: string[], regions: string[][]} | null} layout What a paste has said.
 * @property {{piece: string[], tiles: string[], rule: string[], topology: string[]} | null} names
 * @property {Uint8Array<ArrayBuffer>} output A file, or the answer's picture.
 *
 * @typedef {{label: string, status: string, answer: string | null, nodes: number | null, seconds: number | null}} Timed
 * @typedef {{fraction: number, bounds: [number, number] | null}} Progress The bounds are those on an optimum.
 * @typedef {Progress | {timed: Timed}} News
 */

/** @param {string} error @returns {Reply} */
const failure = (error) => ({
  errors: [error], family: "", subject: "", command: "", problem: { settings: [], files: [] }, answer: "", number: null,
  solution: null, caption: "", remarks: [], view: null, layout: null, names: null, output: new Uint8Array(),
});

/** @param {string} name */
async function load(name) {
  try {
    const response = await fetch(name);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await response.arrayBuffer();
  } catch (cause) {
    throw new Error(`${name} did not load (${/** @type {Error} */ (cause).message}); check the connection, and reload the page`, { cause });
  }
}

/** @param {string} name */
const loadScript = async (name) => URL.createObjectURL(new Blob([await load(name)], { type: "text/javascript" }));

/** @param {string} name */
const loadModule = async (name) => WebAssembly.compile(await load(name)).catch((cause) => {
  throw new Error(`this browser cannot run ${name} (${cause.message}); reload the page, or try a newer browser`, { cause });
});

// Stopping a search ends its worker. All that the next one needs is kept in memory, so the server is not asked again.
const loaded = Promise.all([loadScript("worker.js"), loadScript("boardcover.js"), loadModule("boardcover_bg.wasm")]);

/** Runs calls one after another. */
export class Runner {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  /** Ends the calls that have been made since the last stop. */
  #stopper = new AbortController();

  /** @param {Call} call @returns {Promise<Reply | null>} null if it was stopped. */
  run(call, onNews = (/** @type {News} */ _) => {}) {
    const { signal } = this.#stopper;
    const reply = this.#last.then(() => loaded).then(
      (parts) => (signal.aborted ? null : this.#send(parts, call, onNews, signal)),
      (error) => failure(error.message),
    );
    this.#last = reply;
    return reply;
  }

  /** Ends every call at once, and frees the worker's memory. */
  stop() {
    this.#stopper.abort();
    this.#stopper = new AbortController();
    this.#dropWorker();
  }

  /**
   * @param {Awaited<typeof loaded>} parts @param {Call} call @param {(news: News) => void} onNews @param {AbortSignal} signal
   * @returns {Promise<Reply | null>}
   */
  #send([script, glue, module], call, onNews, signal) {
    const worker = (this.#worker ??= new Worker(script, { type: "module" }));
    return new Promise((resolve) => {
      const fail = (/** @type {string} */ why) => {
        this.#dropWorker();
        resolve(failure(`the browser could not finish this (${why}); try the command`));
      };
      signal.onabort = () => resolve(null);
      worker.onmessage = ({ data }) => {
        if (data.news) onNews(data.news);
        else if (data.reply) resolve(data.reply);
        else fail(data.failure);
      };
      worker.onerror = (event) => {
        event.preventDefault();
        fail(event.message ?? "its worker did not start");
      };
      worker.postMessage({ call, module, glue });
    });
  }

  #dropWorker() {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = null;
  }
}

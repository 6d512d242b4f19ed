// The page's way to the command, which runs as WebAssembly in a worker.

/**
 * @typedef {{words: string[], files: Record<string, string>}} Call A command line, and the text of its input files.
 * @typedef {{share: number, least?: number, most?: number}} Progress The bounds are those on an optimum.
 * @typedef {{output: Uint8Array<ArrayBuffer>, status: number, remarks: [string, string][]}} Ran
 */

const compiled = WebAssembly.compileStreaming(fetch("boardcover_bg.wasm"));

/** Runs one command at a time. A new one stops the last. */
export class Runner {
  /** @type {Worker | null} */
  #worker = null;
  /** Settles the run that is going on. @type {((ran: Ran | null) => void) | null} */
  #settle = null;

  /** @param {Call} call @returns {Promise<Ran | null>} null if it was stopped. */
  run(call, onProgress = (/** @type {Progress} */ _) => {}) {
    if (this.#settle) this.stop();
    const worker = (this.#worker ??= new Worker("worker.js", { type: "module" }));
    return new Promise((resolve) => {
      const settle = (this.#settle = (ran) => {
        this.#settle = null;
        resolve(ran);
      });
      const fail = (/** @type {string} */ why) => {
        const error = `the browser could not finish this, perhaps for want of memory (${why}); try the command`;
        settle({ output: new Uint8Array(), status: 2, remarks: [["error", error]] });
        this.stop();
      };
      worker.onmessage = ({ data }) => ("output" in data ? settle(data) : onProgress(data));
      worker.onerror = (event) => {
        event.preventDefault();
        fail(event.message ?? "its worker did not load");
      };
      compiled.then((module) => worker.postMessage({ module, ...call }), (error) => fail(String(error)));
    });
  }

  /** Ends the worker at once, which also frees its memory. */
  stop() {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = null;
    this.#settle?.(null);
  }
}

/** What a command has printed as JSON Lines. @param {Ran} ran @returns {any[]} */
export const records = (ran) => new TextDecoder().decode(ran.output).split("\n").filter(Boolean).map((line) => JSON.parse(line));

/** @param {Ran} ran @param {string} kind `note`, `warning` or `error` */
export const remarks = (ran, kind) => ran.remarks.filter((remark) => remark[0] === kind).map((remark) => remark[1]);

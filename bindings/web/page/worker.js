// Runs calls away from the page, which therefore never freezes. It is started from memory, and so has no static import.

/** @param {MessageEvent<{call: import("./runner.js").Call, module: WebAssembly.Module, glue: string}>} event */
onmessage = async ({ data: { call, module, glue } }) => {
  try {
    /** @type {typeof import("./boardcover.js")} */
    const { initSync, run } = await import(glue);
    initSync({ module });
    const ran = run(JSON.stringify(call), (news) => postMessage({ news: JSON.parse(news) }));
    const { output, reply } = ran;
    ran.free();
    postMessage({ reply: { output, ...JSON.parse(reply) } }, { transfer: [output.buffer] });
  } catch (error) {
    // The library traps when it is refused more memory. Whatever else goes wrong comes with its own words.
    const isTrap = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
    postMessage({ failure: `${error}${isTrap ? ", perhaps for want of memory" : ""}` });
  }
};

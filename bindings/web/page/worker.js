// Runs commands away from the page, which therefore never freezes.

import { initSync, run } from "./boardcover.js";

onmessage = (/** @type {MessageEvent<import("./runner.js").Call & {module: WebAssembly.Module}>} */ { data }) => {
  initSync({ module: data.module });
  const ran = run(data.words, JSON.stringify(data.files), (share, least, most) => postMessage({ share, least, most }));
  const { output, ending } = ran;
  ran.free();
  postMessage({ output, ...JSON.parse(ending) }, { transfer: [output.buffer] });
};

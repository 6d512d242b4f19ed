// Ties the controls to the problem, and the buttons to commands.

import { Board } from "./board.js";
import { answerOf, boundsOf, byId, download, judge, say, showTimes, showViewer } from "./display.js";
import { DEFAULTS, MOST_MARKS, asMarks, boardFile, call, commandLine, fromAddress, ownPieces, toAddress, toggled, unknownField } from "./problem.js";
import { Runner, records, remarks } from "./runner.js";

/** @typedef {import("./problem.js").Problem} Problem */

const FIELDS = /** @type {const} */ (["piece", "rule", "rows", "columns", "pieces", "topology", "stepper"]);
const JSON_LINES = ["--format=json"];
const REFUSED = { subject: "This problem needs a correction" };

// One worker reads problems, so the board answers a click while the other one searches.
const [reader, searcher] = [new Runner(), new Runner()];
let problem = DEFAULTS;
/** The last survey that worked. @type {{problem: import("./board.js").Shape, position: import("./board.js").Position | null} | null} */
let survey = null;
/** @type {import("./board.js").Placement | null} */
let solution = null;
/** Why the link states no problem. It holds until something on the page is changed. */
let linkFault = "";
/** How many searches have been started. */
let searches = 0;

const board = new Board(byId("board"), (row, column) => {
  const tool = /** @type {HTMLInputElement} */ (document.querySelector("#tools :checked")).value;
  change({ marks: toggled(problem.marks, row, column, tool) });
});

/** Shows the page's own refusals, and with one the `texts`. @param {() => Promise<unknown> | void} action */
async function guarded(action, texts = {}) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    say({ error: error.message, ...texts });
  }
}

/** @param {Partial<Problem>} fields */
function remember(fields) {
  problem = { ...problem, ...fields };
  history.replaceState(null, "", toAddress(problem));
}

/** @param {Partial<Problem>} fields */
const change = (fields) => guarded(async () => {
  const posed = (/** @type {Problem} */ it) => toAddress({ ...it, marks: asMarks(it.marks.replaceAll("o", ".").split("/")), step: "" });
  // A piece put by hand changes no answer, so it stops no search.
  if (posed(problem) !== posed({ ...problem, ...fields })) {
    searches += 1;
    searcher.stop();
    showIdle();
    say({ answer: "", remarks: "", elapsed: "", viewer: "", times: "" });
    remember({ step: "" });
  }
  remember(fields);
  solution = null;
  linkFault = "";
  for (const name of FIELDS) {
    const field = /** @type {HTMLElement} */ (byId(name));
    // A link may name a piece that the list has not, such as `leaper:1,3`.
    if (field instanceof HTMLSelectElement && ![...field.options].some((it) => it.value === problem[name])) {
      field.add(new Option(problem[name], problem[name]));
    }
    if (byId(name).value !== problem[name]) byId(name).value = problem[name];
  }
  byId("unique").checked = problem.unique === "yes";
  say({ command: commandLine(call("count", problem).words) });
  const ran = await reader.run(call("survey", problem, ownPieces(problem).map((square) => `--on=${square}`)));
  if (!ran) return;
  say({ error: remarks(ran, "error").join("\n") });
  if (ran.status !== 0) return say(REFUSED);
  const [read] = records(ran);
  survey = read;
  say({ subject: read.subject });
  showBoard();
}, REFUSED);

function showBoard() {
  if (!survey) return;
  board.show(survey.problem, survey.position, solution);
  showOverflow();
  if (solution && survey.position) say({ verdict: "This is the solution that was found. A click brings back your own pieces.", attacks: "" });
  else if ("tiles" in survey.problem) say({ verdict: "Tiles are not drawn here, but every question can still be asked.", attacks: "" });
  else judge(survey.position);
}

/** A phone hides the scroll bar, which would be the only sign of it. */
function showOverflow() {
  byId("wider").hidden = byId("frame").scrollWidth <= byId("frame").clientWidth;
}

function showIdle() {
  byId("stop").ariaDisabled = "true";
  byId("progress").value = "0";
}

/**
 * Runs a command in the searching worker, and shows its progress and its errors.
 * @param {string} command @param {string[]} options Those that the command line shows too.
 * @param {string[]} [hidden] @param {Record<string, string>} [files]
 */
async function search(command, options, hidden = [], files = {}) {
  if (linkFault) throw new RangeError(linkFault);
  const own = call(command, problem, [...options, ...hidden]);
  const [started, number] = [performance.now(), ++searches];
  /** @type {import("./runner.js").Progress | null} */
  let progress = null;
  const showTime = () => say({ elapsed: `${((performance.now() - started) / 1000).toFixed(2)} s ${boundsOf(progress)}` });
  if (command !== "draw") say({ command: commandLine(call(command, problem, options).words) });
  say({ error: "" });
  byId("stop").ariaDisabled = "false";
  byId("progress").removeAttribute("value");
  const clock = setInterval(showTime, 100);
  const ran = await searcher.run({ words: own.words, files: { ...own.files, ...files } }, (now) => {
    progress = now;
    if (now.share > 0) byId("progress").value = String(now.share);
  });
  clearInterval(clock);
  if (number !== searches) return null;
  searcher.stop();
  showTime();
  showIdle();
  if (ran) say({ error: remarks(ran, "error").join("\n") });
  else say({ answer: "Stopped", remarks: boundsOf(progress) && `The optimum is ${boundsOf(progress)}.` });
  return ran && (ran.status === 0 || remarks(ran, "error").length === 0) ? ran : null;
}

/** @param {string} question @param {string[]} [options] */
async function ask(question, options = []) {
  solution = null;
  showBoard();
  say({ answer: "", remarks: "", times: "" });
  const ran = await search(question, options, JSON_LINES);
  if (!ran) return;
  const results = records(ran).filter((it) => it.type === "result");
  say({ remarks: [...remarks(ran, "omission"), ...remarks(ran, "note").slice(-1)].join("\n") });
  if (question === "compare") return showTimes(results);
  say({ answer: answerOf(results[0]) });
  solution = records(ran).find((it) => it.type === "placement") ?? null;
  showBoard();
}

async function explain() {
  const ran = await search("explain", [`--engine=${problem.stepper}`, "--html=search.html"]);
  if (ran) showViewer(ran.output, problem.step);
}

/** @param {string} name @param {ReturnType<typeof search>} running */
async function save(name, running) {
  const ran = await running;
  if (ran) download(name, ran.output);
}

function savePicture() {
  const { columns = 1 } = survey?.problem ?? {};
  const squares = survey?.position?.attacks.map(([it]) => [Math.floor(it / columns) + 1, (it % columns) + 1]) ?? [];
  const placement = JSON.stringify(solution ?? { type: "placement", squares });
  return save("board.svg", search("draw", ["--format=svg", "--placement=pieces"], [], { pieces: placement }));
}

async function paste() {
  const [text, legend] = [byId("text").value, byId("legend").value.trim()];
  if (text.length > MOST_MARKS) throw new RangeError(`the paste is past the page's limit of ${MOST_MARKS} characters; use the command`);
  // Under this rule, the two cases of a letter may be two armies.
  const rule = problem.rule === "peaceable" ? ["--rule=peaceable"] : [];
  const words = ["survey", "--board=the paste", ...rule, ...(legend ? [`--legend=${legend}`] : []), "--", problem.piece];
  const ran = await reader.run({ words, files: { "the paste": text } });
  if (!ran) return;
  if (ran.status !== 0) return say({ error: remarks(ran, "error").join("\n") });
  const { rows, columns, grid } = records(ran)[0].problem;
  await change({ rows: String(rows), columns: String(columns), marks: asMarks(grid ?? []) });
  say({ remarks: [...remarks(ran, "omission"), ...remarks(ran, "note")].join("\n") });
}

/** @type {Record<string, () => Promise<unknown> | void>} */
const BUTTONS = {
  count: () => ask("count"),
  solve: () => ask("solve"),
  max: () => ask("max"),
  min: () => ask("min"),
  compare: () => ask("compare", ["--time-limit=2s"]),
  explain,
  stop: () => searcher.stop(),
  dimacs: () => save("problem.cnf", search("export", ["--to=dimacs"])),
  cover: () => save("problem.dlx", search("export", ["--to=dlx"])),
  picture: savePicture,
  file: () => download("board.txt", boardFile(problem)),
  read: paste,
  clear: () => change({ marks: "" }),
};

async function followAddress() {
  const unknown = unknownField(location.hash);
  await change(fromAddress(location.hash));
  if (unknown !== undefined) {
    linkFault = `the link has the unknown field "${unknown.slice(0, 60)}"; its fields are ${Object.keys(DEFAULTS).join(", ")}`;
    say({ error: linkFault, ...REFUSED });
  } else if (problem.step) await guarded(explain);
}

async function start() {
  const names = await reader.run({ words: ["names"], files: {} });
  if (!names || names.status !== 0) return say({ subject: "The page did not load", error: names ? remarks(names, "error").join("\n") : "" });
  for (const [id, all] of Object.entries(records(names)[0])) byId(id).append(...all.map((/** @type {string} */ it) => new Option(it)));

  for (const [id, action] of Object.entries(BUTTONS)) byId(id).onclick = () => guarded(action);
  for (const name of FIELDS) {
    byId(name).onchange = () => {
      // A square board stays square when its rows change.
      const value = byId(name).value.trim();
      change({ [name]: value, ...(name === "rows" && problem.rows === problem.columns ? { columns: value } : {}) });
    };
  }
  byId("unique").onchange = () => change({ unique: byId("unique").checked ? "yes" : "" });
  byId("problem").onsubmit = (event) => event.preventDefault();
  onmessage = ({ source, data }) => {
    if (source === document.querySelector("iframe")?.contentWindow) remember({ step: String(data.step) });
  };
  onresize = showOverflow;
  onhashchange = followAddress;
  await followAddress();
}

await start();

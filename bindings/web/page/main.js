// Ties the controls to the problem and its answers, and shows both.

import { Answers } from "./answers.js";
import { Board } from "./board.js";
import { byId, download, enable, say, showPicture, showViewer } from "./display.js";
import { Editor } from "./editor.js";
import { arePlain, choseToPlace, cleared, clicked, filledIn, lossBy, pasted, typed } from "./edits.js";
import { chosenTool, fillMenus, hasTilesChosen, showControls, showFault, showFields, watchFields } from "./form.js";
import { Fault, MOST_MARKS, STEPPERS, VALUES, boardFile, faultOfAddress, fromAddress, ownPieces, stated } from "./problem.js";
import { Runner } from "./runner.js";

/**
 * @typedef {import("./runner.js").Question} Question
 * @typedef {import("./runner.js").Reply} Reply
 * @typedef {import("./runner.js").Setting} Setting
 */

const answers = new Answers(show);
const board = new Board(byId("board"), (row, column, key) => guarded(() => press(row, column, key)));
const editor = new Editor({
  onChange(isNew, old) {
    showFields(editor.problem);
    // A count can stand beside one's own pieces. An answer with a picture, or to another problem, cannot.
    const isInTheWay = answers.shown && !answers.isSearching && (answers.shown.caption || answers.shown.subject !== editor.survey?.subject);
    const hasOtherViewer = old.stepper !== editor.problem.stepper && answers.shown?.command.includes(" explain ");
    if (isNew || isInTheWay || hasOtherViewer) dismiss();
  },
  onJudged: show,
});
/** Downloads have a worker of their own, so that they end no search. */
const saver = new Runner();
let savesUnderWay = 0;
let hasFailedToLoad = false;
/** @type {Uint8Array<ArrayBuffer> | null} */
let shownPicture = null;
/** @type {Reply | null} */
let pictured = null;

/** The one reply that the heading, the caption, the command line and the downloads all come from. */
const shownReply = () => (answers.shown?.subject ? answers.shown : editor.survey);

function show() {
  const { problem, survey, fault } = editor;
  if (hasFailedToLoad || (!survey && !fault)) return;
  const reply = fault ? null : shownReply();
  const view = answers.shown?.view ?? survey?.view;
  const verdict = reply?.subject === survey?.subject ? view?.verdict : "";
  say({
    subject: reply?.subject ?? "This problem needs a correction",
    answer: reply?.answer ?? "",
    caption: reply?.caption || verdict || "",
    remarks: reply?.remarks.join("\n") ?? "",
    command: reply?.command ?? "",
    error: answers.shown?.errors.join("\n") ?? "",
  });

  const picture = reply?.caption && !reply.view && view && reply.output.length > 0 ? reply.output : null;
  // On a phone the board may be out of view when its answer comes.
  const hasNewPicture = Boolean(reply?.caption) && reply !== pictured;
  pictured = reply;
  if (picture !== shownPicture) showPicture(picture, reply?.caption ?? "");
  shownPicture = picture;
  if (view) board.show(view);
  byId("board").hidden = !view || picture !== null;
  byId("board").ariaDisabled = String(fault !== null);
  byId("undrawn").hidden = !survey || Boolean(view);

  const familyByMenu = hasTilesChosen() ? "tiles" : "pieces";
  showControls(problem, problem.sudoku ? "sudoku" : reply?.family ?? familyByMenu);
  showFault(fault);
  showOverflow();
  if (hasNewPicture) byId("shown").scrollIntoView({ block: "nearest" });
  byId("regions-file").hidden = !problem.regions;
  byId("file").textContent = problem.sudoku ? "sudoku.txt" : "board.txt";
  if (!answers.isSearching) byId("progress").value = "0";
  enable({
    undo: editor.past.length > 0,
    redo: editor.future.length > 0,
    previous: answers.hasPrevious,
    dismiss: Boolean(reply?.caption),
    stop: answers.isSearching || savesUnderWay > 0,
  });
}

/** A phone hides the scroll bar, which would be the only sign of it. */
function showOverflow() {
  byId("wider").hidden = byId("frame").scrollWidth <= byId("frame").clientWidth;
}

/** Runs what a control does, and shows the page's own refusals. @param {() => unknown} action */
async function guarded(action) {
  say({ notice: "" });
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    say({ notice: error.message });
  }
}

/** Runs an action on the problem once that is judged, or else points at its fault. @param {() => unknown} action */
async function ifSound(action) {
  if (await editor.isSound()) return action();
  return byId("fault").scrollIntoView({ block: "nearest" });
}

function dismiss() {
  editor.keepStep("");
  answers.dismiss();
}

/** A click on a square, or a key that is typed there. @param {number} row @param {number} column @param {string} [key] */
async function press(row, column, key) {
  const shape = () => String([editor.survey?.view?.rows, editor.survey?.view?.columns]);
  const seen = shape();
  // The click may have ended the typing in a field, and so be on a board that is no more.
  if (!(await editor.isSound()) || shape() !== seen) return;

  const { shown } = answers;
  if (shown?.caption) {
    // A piece of the solution shows what it attacks. Any other square brings back the board as it was.
    if (key === undefined && !shown.view?.squares[row * shown.view.columns.length + column].glyph) dismiss();
    return;
  }
  if (key === undefined) return editor.edit(clicked(editor.problem, row, column, chosenTool()));
  const value = ["0", "Backspace", "Delete"].includes(key) ? "." : key.toUpperCase();
  const values = `.${VALUES.slice(0, editor.survey?.view?.rows.length)}`;
  if (editor.problem.sudoku && values.includes(value)) editor.edit(typed(editor.problem, row, column, value));
}

/** @param {Question["name"]} name @param {Setting[]} [options] */
function ask(name, options) {
  const { shown } = answers;
  const leavesOptimum = shown?.solution && shown.subject !== editor.survey?.subject && !["max", "min"].includes(name);
  if (leavesOptimum) say({ notice: "This is about the problem of the fields again. To ask it of an optimum, choose its Rule, and write max or min under Pieces." });
  editor.keepStep("");
  return answers.ask({ name }, stated(editor.problem), options);
}

async function explain(step = "") {
  const reply = await ask("explain", STEPPERS[editor.problem.stepper]);
  if (!reply) return;
  editor.keepStep(step);
  showViewer(reply.output, step);
}

/** @param {string} name @param {import("./runner.js").Call} call */
async function save(name, call) {
  savesUnderWay += 1;
  say({ saving: `Preparing ${name}…` });
  show();
  const reply = await saver.run(call);
  savesUnderWay -= 1;
  if (savesUnderWay === 0) saver.stop();
  say({ saving: reply?.errors.join("\n") ?? "" });
  show();
  if (reply?.errors.length === 0) download(name, reply.output);
}

/** @param {string} file @param {"dimacs" | "dlx"} name */
const saveFormulation = (file, name) => save(file, { action: "answer", question: { name }, problem: /** @type {Reply} */ (shownReply()).problem, options: [] });

function savePicture() {
  const { caption, output, problem } = /** @type {Reply} */ (shownReply());
  if (!caption) return save("board.svg", { action: "draw", problem, own: ownPieces(editor.problem) });
  return output.length > 0 ? download("board.svg", output) : say({ saving: "The board is too large for a picture." });
}

/** Saves a file that the command line names. @param {string} setting */
function saveInput(setting) {
  const file = stated(editor.problem).files.find((other) => other.setting === setting);
  download(`${setting}.txt`, file?.text ?? boardFile(editor.problem));
}

async function paste() {
  const setting = byId("sort").value;
  const text = byId("text").value;
  const legend = byId("legend").value.trim();
  if (text.length > MOST_MARKS) return say({ misread: `the paste is past the page's limit of ${MOST_MARKS} characters; use the command` });

  await editor.isSound();
  const { piece, rule, sudoku } = editor.problem;
  // The piece and the rule decide what a board's letters can mean.
  const isPeaceable = rule === "peaceable" && !sudoku;
  /** @type {Record<string, (Setting | false)[]>} */
  const settings = { board: [["piece", piece], isPeaceable && ["rule", rule], legend !== "" && ["legend", legend]], regions: [["piece", "kings"]], sudoku: [] };
  const problem = { settings: settings[setting].filter((given) => given !== false), files: [{ setting, name: "the paste", text }] };
  const { errors, layout, remarks } = /** @type {Reply} */ (await editor.reader.run({ action: "read", problem }));
  say({ misread: errors.join("\n") });
  if (!layout) return;

  editor.edit(pasted(editor.problem, setting, editor.survey?.family ?? "", layout));
  if (!arePlain(layout.regions)) remarks.push("A link cannot hold the names of these regions, so they are numbered.");
  if (setting === "sudoku" && layout.rows > 9) remarks.push(`Whatever symbols the paste has, its values are written ${VALUES.slice(0, layout.rows)} here, in their order.`);
  if (setting === "regions") remarks.push(`Each row, column and region takes ${editor.problem.quota || 1}. For another number of stars, fill in Per row.`);
  say({ notice: remarks.join("\n") });
}

/** What each button does to any problem. @type {Record<string, () => unknown>} */
const COMMANDS = {
  undo: () => editor.undo(),
  redo: () => editor.redo(),
  clear: () => editor.edit(cleared(editor.problem)),
  read: paste,
  stop: () => [answers, saver].forEach((runner) => runner.stop()),
  previous: () => answers.previous(),
  dismiss: () => answers.shown?.caption && dismiss(),
  drawing: dismiss,
};

/** What each of the others does to one that has no fault. @type {Record<string, () => unknown>} */
const QUESTIONS = {
  count: () => ask("count"),
  solve: () => ask("solve"),
  max: () => ask("max"),
  min: () => ask("min"),
  heat: () => ask("frequencies"),
  compare: () => ask("compare", [["time-limit", "2"]]),
  explain: () => explain(),
  next: () => answers.next(stated(editor.problem)),
  random: () => answers.random(stated(editor.problem)),
  dimacs: () => saveFormulation("problem.cnf", "dimacs"),
  cover: () => saveFormulation("problem.dlx", "dlx"),
  picture: savePicture,
  file: () => saveInput(editor.problem.sudoku ? "sudoku" : "board"),
  "regions-file": () => saveInput("regions"),
};

/** @param {string} id @param {string} value */
function fillIn(id, value) {
  try {
    const old = editor.problem;
    const wasTiles = editor.survey?.family === "tiles";
    editor.edit(id === "piece" ? choseToPlace(old, value, wasTiles, hasTilesChosen()) : filledIn(old, id, value));
    say({ notice: lossBy(old, editor.problem) });
  } finally {
    // A field whose new value is refused goes back to the old one.
    showFields(editor.problem);
  }
}

function followAddress() {
  const problem = fromAddress(location.hash);
  editor.edit(problem, faultOfAddress(location.hash));
  byId("sort").value = ["sudoku", "regions"].find((setting) => problem[/** @type {"sudoku" | "regions"} */ (setting)]) ?? "board";
  return problem.step ? ifSound(() => explain(problem.step)) : null;
}

for (const [id, action] of Object.entries(COMMANDS)) byId(id).onclick = () => guarded(action);
for (const [id, action] of Object.entries(QUESTIONS)) byId(id).onclick = () => guarded(() => ifSound(action));
document.onkeydown = (event) => {
  const key = event.key.toLowerCase();
  const isTyping = /** @type {Element} */ (event.target).matches("textarea, input:not([type])");
  if (!(event.ctrlKey || event.metaKey) || isTyping || !["y", "z"].includes(key)) return;
  event.preventDefault();
  guarded(key === "z" && !event.shiftKey ? COMMANDS.undo : COMMANDS.redo);
};
onmessage = ({ source, data }) => {
  if (source === document.querySelector("iframe")?.contentWindow) editor.keepStep(String(data.step));
};
onresize = showOverflow;
onhashchange = () => guarded(followAddress);

const naming = editor.reader.run({ action: "names" });
const typedEarly = watchFields((id, value) => guarded(() => fillIn(id, value)));
guarded(followAddress);
// The problem of the link is where Undo ends.
editor.past = [];
for (const [id, value] of typedEarly) guarded(() => fillIn(id, value));

const { names, errors } = /** @type {Reply} */ (await naming);
hasFailedToLoad = !names;
if (names) fillMenus(names);
else say({ subject: "The page did not load", error: errors.join("\n") });

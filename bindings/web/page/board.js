// The board on the page: a grid of buttons, of which one at a time is in the order of the Tab key.

/**
 * @typedef {object} Spot A square.
 * @property {string} name
 * @property {string} cell `open`, `hole`, `wall`, `placed`, `target` or `exempt`.
 * @property {string | null} region The name of its region or box.
 * @property {string | null} colour That of its region.
 * @property {string | null} glyph Its piece or value.
 * @property {string} content The same in words.
 * @property {number[]} attacks The squares that its piece attacks.
 * @property {boolean} isInConflict Whether its piece or value breaks the rule, together with another.
 *
 * @typedef {object} View
 * @property {string[]} rows The name of each.
 * @property {string[]} columns
 * @property {Spot[]} squares In reading order.
 * @property {string} verdict
 */

/** How a square is drawn while it has no piece. @type {Record<string, string>} */
const SIGNS = { hole: "×", target: "+", exempt: "?" };
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Board {
  /** @type {HTMLButtonElement[]} */
  #buttons = [];
  /** @type {View} */
  #view = { rows: [], columns: [], squares: [], verdict: "" };
  #element;
  #onPress;

  /** @param {HTMLElement} element @param {(row: number, column: number, key?: string) => void} onPress For a click, or a key that is typed. */
  constructor(element, onPress) {
    this.#element = element;
    this.#onPress = onPress;
    element.onpointerleave = () => this.#pointAtFocus();
  }

  /** @param {View} view */
  show(view) {
    const { rows, columns, squares } = view;
    const hasNewShape = String([rows, "by", columns]) !== String([this.#view.rows, "by", this.#view.columns]);
    this.#view = view;
    if (hasNewShape) this.#build();

    const attacked = new Set(squares.flatMap((spot) => spot.attacks));
    const labelled = new Set();
    squares.forEach(({ name, cell, region, colour, glyph, content, isInConflict }, square) => {
      const row = Math.floor(square / columns.length);
      const column = square % columns.length;
      const isAttacked = attacked.has(square) && !["hole", "wall"].includes(cell);
      const looks = {
        dark: region === null && (row + column) % 2 === 1,
        plain: region !== null,
        occupied: glyph !== null,
        attacked: isAttacked,
        conflict: isInConflict,
        "border-above": row > 0 && squares[square - columns.length].region !== region,
        "border-left": column > 0 && squares[square - 1].region !== region,
      };
      const button = this.#buttons[square];
      button.className = [cell, ...Object.entries(looks).flatMap(([look, applies]) => (applies ? look : []))].join(" ");
      button.style.setProperty("--region", colour);
      button.textContent = glyph ?? SIGNS[cell] ?? "";
      if (colour && !labelled.has(region)) button.append(Object.assign(document.createElement("small"), { textContent: region }));
      labelled.add(region);
      const words = [name, cell !== "open" && cell, colour && `region ${region}`, content, isInConflict && "in conflict", isAttacked && !glyph && "attacked"];
      button.ariaLabel = words.filter(Boolean).join(", ");
    });
    this.#pointAtFocus();
  }

  #build() {
    const { rows, columns, squares } = this.#view;
    this.#buttons = squares.map((_, square) => this.#button(square));
    const label = (text = "") => Object.assign(document.createElement("span"), { textContent: text, ariaHidden: "true" });
    const line = (/** @type {string} */ name, /** @type {number} */ row) => {
      const element = Object.assign(document.createElement("div"), { role: "row" });
      element.append(label(name), ...this.#buttons.slice(row * columns.length, (row + 1) * columns.length));
      return element;
    };
    this.#element.replaceChildren(...rows.map(line), label(), ...columns.map((name) => label(name)));
    this.#element.style.setProperty("--rows", String(rows.length));
    this.#element.style.setProperty("--columns", String(columns.length));
  }

  /** @param {number} square */
  #button(square) {
    const columns = this.#view.columns.length;
    const row = Math.floor(square / columns);
    const column = square % columns;
    const button = Object.assign(document.createElement("button"), { role: "gridcell", tabIndex: square === 0 ? 0 : -1 });
    button.onclick = () => {
      // Safari gives a button no focus by a click.
      button.focus();
      this.#onPress(row, column);
    };
    button.onpointerenter = () => this.#pointAt(square);
    button.onfocus = () => {
      for (const other of this.#buttons) other.tabIndex = other === button ? 0 : -1;
      this.#pointAt(square);
    };
    button.onkeydown = (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (/^(\w|Backspace|Delete)$/.test(event.key)) this.#onPress(row, column, event.key);
      const [down, right] = ARROWS[event.key] ?? [];
      if (down === undefined) return;
      event.preventDefault();
      if (column + right >= 0 && column + right < columns) this.#buttons[square + down * columns + right]?.focus();
    };
    return button;
  }

  #pointAtFocus() {
    this.#pointAt(this.#buttons.findIndex((button) => button === document.activeElement));
  }

  /** Picks out the squares that the piece on this one attacks. @param {number} square */
  #pointAt(square) {
    const reached = new Set(this.#view.squares[square]?.attacks);
    this.#buttons.forEach(({ classList }, other) => classList.toggle("pointed", reached.has(other) && classList.contains("attacked")));
  }
}

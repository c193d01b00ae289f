// Text from files and models only ever becomes text nodes.

/** @typedef {Node | string | false | undefined} Child */

/**
 * Control, invisible and bidirectional characters, spelled out.
 * @param {string} text
 */
function visible(text) {
  return text.replace(/(?![\n\t]|\r\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu, (character) => {
    return `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}⟩`;
  });
}

/**
 * @template {Element} E
 * @param {E} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(typeof child === "string" ? visible(child) : child);
  return parent;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Child[]} children
 * @param {Partial<HTMLElement>} [properties]
 */
export function element(tag, children, properties = {}) {
  return fill(Object.assign(document.createElement(tag), properties), children);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} form
 * @param {string} name
 */
export function field(form, name) {
  return /** @type {HTMLInputElement} */ (byId(form).querySelector(`[name=${name}]`));
}

/** @param {unknown} error */
export function showProblem(error) {
  fill(byId("problem"), [error instanceof Error && error.message]).hidden = !error;
}

/**
 * A handler for a click or a submission, whose failure is shown on the page.
 * @param {() => unknown} action
 * @returns {(event: Event) => Promise<void>}
 */
export function handler(action) {
  return async (event) => {
    event.preventDefault();
    showProblem(undefined);
    try {
      await action();
    } catch (error) {
      showProblem(error);
    }
  };
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {boolean} [pressed]
 */
export function button(label, action, pressed) {
  return element("button", [label], { onclick: handler(action), ariaPressed: pressed?.toString() ?? null });
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  if (rows.length === 0) return element("p", ["None."]);
  /** @type {(tag: "th" | "td", cells: Child[]) => Node} */
  const row = (tag, cells) =>
    element(
      "tr",
      cells.map((cell) => element(tag, [cell])),
    );
  return element("table", [row("th", headings), ...rows.map((cells) => row("td", cells))]);
}

/** @param {string} text */
export function warning(text) {
  return element("p", [text], { className: "warning" });
}

// Building elements. Strings only ever become text, never markup.

/**
 * @typedef {Node | string | false | undefined} Child
 * @typedef {Record<string, string | number>} Attributes
 */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} outline A path in a square of 16. */
export function icon(outline) {
  const attributes = { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: outline }));
}

/**
 * @param {string} label
 * @param {string} outline Of its icon.
 * @param {() => void} act
 */
export function iconButton(label, outline, act) {
  const button = html("button", { type: "button", title: label, "aria-label": label });
  button.append(icon(outline));
  button.addEventListener("click", act);
  return button;
}

/**
 * @param {string} id
 * @param {string[]} names
 * @param {(index: number) => void} choose
 */
export function chooser(id, names, choose) {
  const select = html("select", { id }, ...names.map((name) => html("option", {}, name)));
  select.addEventListener("change", () => choose(select.selectedIndex));
  return select;
}

/**
 * @param {string} name
 * @param {HTMLElement} control
 */
export function labelled(name, control) {
  return html("label", { class: "labelled" }, html("span", {}, name), control);
}

/**
 * @param {string} id
 * @param {string} heading
 * @param {string} lead
 * @param {Child[]} children
 */
export function card(id, heading, lead, ...children) {
  const introduction = lead && html("p", { class: "lead" }, lead);
  return html("section", { id, class: "card" }, html("h2", {}, heading), introduction, ...children);
}

/** @param {Child[]} cells The first is the row's heading. */
export function tableRow([first, ...rest]) {
  const cells = rest.map((cell) => html("td", {}, cell));
  return html("tr", {}, html("th", { scope: "row" }, first), ...cells);
}

/**
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 */
export function table(headings, rows) {
  const head = html("tr", {}, ...headings.map((text) => html("th", { scope: "col" }, text)));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows));
}

/**
 * Lets the pointer or the keyboard choose a row.
 * @param {HTMLElement} row
 * @param {() => void} choose
 */
export function makeChoosable(row, choose) {
  row.tabIndex = 0;
  row.addEventListener("click", choose);
  row.addEventListener("keydown", (event) => {
    const neighbour = { ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling };
    if (event.key === "Enter" || event.key === " ") {
      choose();
    } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      const next = neighbour[event.key];
      if (next instanceof HTMLElement) next.focus();
    } else {
      return;
    }
    event.preventDefault();
  });
  return row;
}

// Building the page. Strings only ever become text nodes, so a file's name cannot become markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {(event: any) => unknown} Listener */
/** @typedef {Record<string, string | number | boolean | undefined | Listener>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes A function is a listener: `{click: save}`.
 * @param {Child[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, `${value}`);
  }
  return fill(element, children);
}

/**
 * Replaces an element's children, leaving out the false and the absent.
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * Like `fill`, but the keyboard's focus passes to the new element of the same id.
 * @param {Element} element
 * @param {Child[]} children
 */
export function refill(element, children) {
  const focused = element.contains(document.activeElement) && document.activeElement?.id;
  fill(element, children);
  if (focused) document.getElementById(focused)?.focus();
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** @param {string} name A symbol in icons.svg. */
export function icon(name) {
  const use = svg('use', { href: `/web/icons.svg#${name}` });
  return svg('svg', { class: 'icon', 'aria-hidden': 'true' }, use);
}

/**
 * @param {string} name A symbol in icons.svg.
 * @param {string} label
 * @param {() => unknown} click
 */
export function iconButton(name, label, click) {
  return html('button', { class: 'quiet', 'aria-label': label, title: label, click }, icon(name));
}

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`The page has no #${id}.`);
  return /** @type {T} */ (element);
}

/**
 * @param {string[]} heads
 * @param {Child[][]} rows The first cell of each is its head.
 */
export function table(heads, rows) {
  const row = (/** @type {Child[]} */ [head, ...cells]) =>
    html('tr', {}, html('th', { scope: 'row' }, head), ...cells.map((c) => html('td', {}, c)));
  const top = html('tr', {}, ...heads.map((head) => html('th', { scope: 'col' }, head)));
  return html('table', {}, html('thead', {}, top), html('tbody', {}, ...rows.map(row)));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export function contextOf(canvas, settings) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', settings));
}

/** @param {KeyboardEvent} event */
export function isTyping({ target }) {
  const fields = 'textarea, select, dialog *, input:not([type=range])';
  return target instanceof Element && target.matches(fields);
}

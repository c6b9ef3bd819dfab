// Gives mouse, pen, finger and keyboard to the current tool, and lets each of them still pan.
import { isTyping } from '../dom.js';
import * as L from '../leaflet.js';
import { pointOf } from './map.js';

// Over the picture, Space pans whatever has the focus, and so does not press the last button used.
let spaceHeld = false;
addEventListener('keydown', (event) => {
  if (event.key !== ' ' || isTyping(event) || !document.querySelector('#editor .map:hover')) return;
  spaceHeld = true;
  event.preventDefault();
});
addEventListener('keyup', (event) => {
  if (spaceHeld) event.preventDefault();
  spaceHeld = false;
});
addEventListener('blur', () => (spaceHeld = false));

/**
 * @param {L.Map} map
 * @param {() => import('./tools.js').Tool | undefined} tool None while Leaflet drags the map.
 * @param {() => void} changed Called when the tool's outline may have changed.
 */
export function handleGestures(map, tool, changed) {
  const element = map.getContainer();
  /** @type {{pointer: number, pans: boolean, last: L.Point} | undefined} */
  let press;
  const pointAt = (/** @type {PointerEvent} */ event) => pointOf(map.mouseEventToLatLng(event));

  /**
   * @template {keyof HTMLElementEventMap} Type
   * @param {Type} type
   * @param {(event: HTMLElementEventMap[Type], tool: import('./tools.js').Tool) => void} listener
   */
  function on(type, listener) {
    element.addEventListener(type, (event) => {
      const current = tool();
      if (!current) return;
      listener(event, current);
      changed();
    });
  }

  on('pointerdown', (event, current) => {
    // A second finger means that the first was the start of a pinch.
    if (!event.isPrimary) {
      if (!current.survivesPinch) current.abandon();
      press = undefined;
      return;
    }
    if (press) return; // A palm beside the pen.
    const pans = event.button !== 0 || spaceHeld;
    press = { pointer: event.pointerId, pans, last: L.point(event.x, event.y) };
    element.setPointerCapture(event.pointerId);
    if (!pans) current.press(pointAt(event));
  });
  on('pointermove', (event, current) => {
    if (press && press.pointer !== event.pointerId) return;
    if (press?.pans) {
      const now = L.point(event.x, event.y).round();
      map.panBy(press.last.subtract(now), { animate: false });
      press.last = now;
    }
    current.move(pointAt(event));
  });
  on('lostpointercapture', (event, current) => {
    if (press?.pointer !== event.pointerId) return;
    if (!press.pans) current.release();
    press = undefined;
  });
  on('contextmenu', (event) => event.preventDefault());
  on('keydown', (event, current) => {
    if (event.key === 'Escape') {
      current.abandon();
    } else if (event.key === 'Enter' && !event.ctrlKey && !event.metaKey) {
      current.press(pointOf(map.getCenter()));
      current.release();
    }
  });
  // The keys pan the picture under a sight at the centre.
  map.on('move', () => {
    if (press || !element.matches(':focus-visible:not(:hover)')) return;
    tool()?.move(pointOf(map.getCenter()));
    changed();
  });
}

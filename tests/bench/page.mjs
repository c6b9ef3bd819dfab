// node tests/bench/page.mjs MASTER...: how soon the page shows each master after its upload has
// ended, how soon it is sharp at full resolution, and what a move of the brush costs.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';

import { Chromium } from '../browser/chromium.mjs';
import { startService } from '../browser/service.mjs';
import { Tab } from '../browser/tab.mjs';

const MOVES = 200;

function noteUploadsEnd() {
  const { send } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.send = function (body) {
    this.upload.addEventListener('load', () => performance.mark('start'));
    send.call(this, body);
  };
}

/** Seconds from the latest mark until the editor has drawn such canvases. */
function secondsUntil(selector) {
  const canvases = [...document.querySelectorAll(`#editor ${selector}`)];
  const isDrawn = (canvas) => canvas.matches('.leaflet-tile-loaded, .overview[width]');
  const [{ startTime }] = performance.getEntriesByName('start').slice(-1);
  const settled = !document.querySelector('.leaflet-zoom-anim');
  const seconds = (performance.now() - startTime) / 1000;
  return settled && canvases.length && canvases.every(isDrawn) && seconds;
}

async function measure(tab, master) {
  await tab.drop('#stage', resolve(master));
  await tab.find('#picture-name', basename(master));
  const first = await tab.until(secondsUntil, '.overview');
  const sharp = await tab.until(secondsUntil, '.leaflet-tile');

  await tab.run(() => performance.mark('start'));
  await tab.click('#editor [title="Show at full resolution"]');
  await tab.find('#editor .zoom', '100%');
  const zoomed = await tab.until(secondsUntil, '.leaflet-tile');

  // Each move returns once the page has handled it, which it does once a frame.
  const path = Array.from({ length: MOVES }, (_, i) => [100 + 4 * i, 450 + 200 * Math.sin(i / 9)]);
  const start = performance.now();
  await tab.drag(...path);
  const move = (performance.now() - start) / MOVES;
  console.log(
    `${basename(master)}: first view ${first.toFixed(2)} s, its tiles ${sharp.toFixed(2)} s, ` +
      `full resolution ${zoomed.toFixed(2)} s, a move of the brush ${move.toFixed(1)} ms`,
  );
}

const folder = mkdtempSync(join(tmpdir(), 'stele-bench-'));
const service = await startService(join(folder, 'data'));
const browser = new Chromium(join(folder, 'profile'));
try {
  const tab = await Tab.open(browser, folder);
  await tab.resize(1360, 850);
  await tab.visit(service.url);
  await tab.run(noteUploadsEnd);
  for (const master of process.argv.slice(2)) await measure(tab, master);
} finally {
  await Promise.all([browser.close(), service.stop()]);
  rmSync(folder, { recursive: true, maxRetries: 5 });
}

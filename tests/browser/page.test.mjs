// The workbench in Chromium, against the real daemon. All tests share the one of each, in order.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, afterEach, before, describe, it } from 'node:test';

import { Chromium } from './chromium.mjs';
import { differences, HEIGHT, stone, WIDTH } from './pictures.mjs';
import { startService } from './service.mjs';
import { Tab } from './tab.mjs';

const folder = mkdtempSync(join(tmpdir(), 'stele-browser-'));
let service, browser, tab;

function file(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

async function open(name, bytes) {
  await tab.drop('#stage', file(name, bytes));
  await tab.find('#picture-name', name);
}

/** Where points of the picture are on the screen, by where it is seen to lie. */
async function onScreen(...points) {
  const { x, y, width, height } = await tab.run(() =>
    document.querySelector('#editor .overview').getBoundingClientRect().toJSON(),
  );
  return points.map(([left, top]) => [x + (left * width) / WIDTH, y + (top * height) / HEIGHT]);
}

/** Paints a level stroke, and gives a test of how far a pixel is outside it. */
async function paint(left, right, y) {
  const [from, to] = await onScreen([left, y], [right, y]);
  await tab.drag(from, to);
  const brush = await tab.run(() => document.querySelector('#brush-size').valueAsNumber);
  const radius = ((brush / 2) * (right - left)) / (to[0] - from[0]);
  const outside = ([px, py]) =>
    Math.hypot(Math.max(left - px - 0.5, 0, px + 0.5 - right), py + 0.5 - y) - radius;
  return { outside, area: 2 * radius * (right - left) + Math.PI * radius ** 2 };
}

async function setOptions(options) {
  await tab.run(() => document.querySelectorAll('details').forEach((fold) => (fold.open = true)));
  for (const [name, value] of Object.entries(options)) await tab.type(`#option-${name}`, value);
}

async function restore() {
  await tab.click('#restore');
  return tab.download('#download button');
}

async function assertChangedOnlyUnder({ outside, area }, original, restored) {
  const changed = await differences(tab, original, restored);
  assert.ok(changed.length > 0.7 * area, `${changed.length} of ${area} painted pixels changed`);
  const stray = changed.find((pixel) => outside(pixel) > 1);
  assert.ok(!stray, `the pixel at ${stray} changed, and was not painted`);
}

async function newestJob() {
  const { jobs } = await service.json('/v1/jobs?kind=restore&limit=1');
  return service.json(jobs[0].links.self);
}

describe('the workbench', { timeout: 300_000 }, () => {
  before(async () => {
    service = await startService(join(folder, 'data'));
    browser = new Chromium(join(folder, 'profile'));
    tab = await Tab.open(browser, folder);
    await tab.resize(1040, 600);
    await tab.visit(service.url);
  });
  afterEach(() => assert.deepEqual(tab.faults.splice(0), []));
  after(async () => {
    await Promise.all([browser?.close(), service?.stop()]);
    rmSync(folder, { recursive: true, maxRetries: 5 });
  });

  it('opens the sample ready to restore', async () => {
    await tab.click('#welcome-sample');
    await tab.find('#exemplars', 'exemplar-2.png');
    await tab.find('#clear-mask');
    assert.match(await tab.run(() => document.querySelector('#reading').value), /m\[ere\]nti/);
  });

  it('restores under the paint and nowhere else', async () => {
    const original = await stone(tab);
    await open('stone.png', original);
    const stroke = await paint(90, 130, 130);
    await tab.type('#reading', 'coniugi carissimae\nbene merenti fecit');
    const { name, bytes } = await restore();
    assert.equal(name, 'stone-restored.png');
    await assertChangedOnlyUnder(stroke, original, bytes);
    assert.equal((await service.json((await newestJob()).links.report)).letters.length, 33);
  });

  it('keeps the work over a reload, and sends a corrected box', async () => {
    await tab.visit(service.url);
    await tab.click('#correct');
    await tab.click('#lines button.found', 'F');
    const { x, y, width, height } = await tab.find('.selected > rect');
    const left = () => tab.run(() => document.querySelector('#box-0').valueAsNumber);
    const before = await left();
    await tab.drag([x + width / 2, y + height / 2], [x + width / 2 + 5, y + height / 2]);
    assert.ok((await left()) > before);
    const moved = await left();
    await restore();
    const { letters } = await service.json((await newestJob()).links.report);
    assert.equal(letters.find(({ character }) => character === 'F').box[0], moved);
  });

  it('pins the letter boxes of a COCO file', async () => {
    const { letters } = await service.json((await newestJob()).links.report);
    const [x, ...rest] = letters.find(({ character }) => character === 'F').box;
    const boxes = {
      images: [{ id: 1, file_name: 'stone.png', width: WIDTH, height: HEIGHT }],
      categories: [{ id: 1, name: 'F' }],
      annotations: [{ image_id: 1, category_id: 1, bbox: [x - 3, ...rest] }],
    };
    await tab.click('#correct');
    await tab.drop('#reading-section', file('boxes.json', JSON.stringify(boxes)));
    await tab.find('#lines button.pinned', 'G');
    await tab.click('#lines button.pinned', 'F');
    assert.equal(await tab.run(() => document.querySelector('#box-0').valueAsNumber), x - 3);
  });

  it('restores two readings, with a polygon less an erased part and a cut exemplar', async () => {
    await tab.click('#clear-mask');
    await tab.click('[value=polygon]');
    for (const corner of await onScreen([20, 20], [80, 20], [80, 60], [20, 60], [20, 20])) {
      await tab.drag(corner);
    }
    await tab.click('[value=eraser]');
    const erased = await paint(60, 100, 40);
    await tab.click('#cut-exemplar');
    await tab.drag(...(await onScreen([300, 10], [600, 160])));
    await tab.find('#exemplars', 'box-');
    await tab.click('#add-reading');
    await tab.run(() => document.querySelector('#reading').select());
    await tab.press('Delete');
    const { name, bytes } = await restore();
    assert.equal(name, 'stone-b-restored.png');
    await tab.find('#comparisons h2', 'Reading A');

    const { inputs } = await newestJob();
    assert.deepEqual(inputs.map(({ role }) => role).sort(), ['exemplar', 'image', 'mask']);
    const outside = ([x, y]) => Math.max(20 - x, x - 80, 20 - y, y - 60, -erased.outside([x, y]));
    await assertChangedOnlyUnder({ outside, area: 1800 }, await stone(tab), bytes);
  });

  it('paints in the right place when zoomed in, and undoes', async () => {
    const original = await stone(tab, { shift: 1 });
    await open("it's near.png", original);
    await paint(300, 340, 40);
    await tab.press('z', { control: true });
    await tab.click('#editor [aria-label="Zoom in"]');
    await tab.until(() => parseInt(document.querySelector('#editor .zoom').textContent) > 150);
    const stroke = await paint(260, 300, 100);
    const { bytes } = await restore();
    await assertChangedOnlyUnder(stroke, original, bytes);
  });

  it('shows a curl command that gives the same picture', async () => {
    const { bytes, name } = await tab.download('#download button');
    const { text } = await tab.find('#curl');
    execSync(text, { cwd: folder, stdio: 'pipe', env: { ...process.env, no_proxy: '*' } });
    assert.deepEqual(await differences(tab, bytes, readFileSync(join(folder, name))), []);
  });

  it('paints a rotated JPEG as it is displayed', async () => {
    const original = await stone(tab, { turned: true });
    await open('camera.jpg', original);
    await tab.find('#picture-size', `${WIDTH} × ${HEIGHT}`);
    const stroke = await paint(480, 520, 40);
    await assertChangedOnlyUnder(stroke, original, (await restore()).bytes);
  });

  it('shows a refusal at the input that it blames', async () => {
    await tab.click('#correct');
    await tab.type('#reading', 'bene m[erenti');
    await tab.click('#restore');
    await tab.find('#reading-status [role=alert]', 'line 1');
  });

  it('refuses a bad file, and keeps the work', async () => {
    await tab.drop('#stage', file('scan.jpg', '%PDF-1.7\n'));
    assert.match((await tab.find('#picture-status [role=alert]')).text, /“scan\.jpg”.* PDF/);
    const whole = await stone(tab);
    await tab.drop('#stage', file('half.png', whole.subarray(0, whole.length / 2)));
    await tab.find('#picture-status [role=alert]', 'truncated');
    await tab.find('#picture-name', 'camera.jpg');
    await tab.find('#clear-mask');
  });

  const MARKUP = '<img src=x onerror="alert(1)"><b>.png';

  it('cancels a running job, also after a reload', async () => {
    await open(MARKUP, await stone(tab, { shift: 2 }));
    await paint(100, 500, 80);
    await setOptions({ iterations: '100000', tolerance: '0' });
    await tab.click('#restore');
    await tab.find('#run-status', 'optimizing');
    await tab.visit(service.url);
    await tab.click('#run-status button', 'Cancel');
    await tab.find('#run-status', 'Cancelled.');
    assert.equal((await newestJob()).status, 'dismissed');
  });

  it('shows markup in a name as text, and opens an earlier job', async () => {
    await tab.click('#history');
    await tab.find('#jobs b', MARKUP);
    assert.equal(await tab.run(() => document.querySelector('img[src=x]')), null);
    await tab.click('#jobs button', 'stone.png');
    await tab.find('#verdict', 'Restored');
  });

  it('has a reference with every route', async () => {
    await tab.visit(`${service.url}/reference`);
    const { text } = await tab.find('main', 'Problem');
    const { paths } = await service.json('/openapi.json');
    assert.deepEqual(Object.keys(paths).filter((path) => !text.includes(path)), []);
  });

  it('asks for a key until it gets a good one, and then restores under a mask file', async () => {
    const key = service.command('keys', 'create', 'reader').trim();
    await tab.visit(service.url);
    await tab.type('#key', 'wrong');
    await tab.press('Enter');
    await tab.find('#key-refused');
    await tab.type('#key', key);
    await tab.press('Enter');
    await tab.find('#forget-key');
    const original = await stone(tab, { shift: 3 });
    await open('keyed.png', original);
    await tab.drop('#damage-section', file('gap.txt', '#xywh=200,75,30,20'));
    await tab.find('#clear-mask');
    const outside = ([x, y]) => 1 + Math.max(200 - x, x - 229, 75 - y, y - 94);
    await assertChangedOnlyUnder({ outside, area: 600 }, original, (await restore()).bytes);
    assert.ok(!(await tab.find('#curl')).text.includes(key));
  });
});

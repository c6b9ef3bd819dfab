// A tab, used as a person would: with a real pointer and real keys.
import { on, once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { setTimeout as pause } from 'node:timers/promises';

const PATIENCE_MS = 60_000;
const KEY_CODES = { Enter: 13, Delete: 46 };

export class Tab {
  /** Exceptions that nothing caught, and breaches of the content security policy. */
  faults = [];

  static async open(browser, downloads) {
    const tab = Object.assign(new Tab(), { browser, downloads });
    const { targetId } = await browser.send('Target.createTarget', { url: 'about:blank' });
    const attached = await browser.send('Target.attachToTarget', { targetId, flatten: true });
    tab.send = (method, params) => browser.send(method, params, attached.sessionId);
    browser.on('Runtime.exceptionThrown', ({ exceptionDetails: { exception, text } }) =>
      tab.faults.push(exception?.description ?? text),
    );
    browser.on('Log.entryAdded', ({ entry: { source, level, text } }) => {
      if (source === 'security' && level === 'error') tab.faults.push(text);
    });
    for (const domain of ['Page', 'Runtime', 'Log']) await tab.send(`${domain}.enable`);
    await browser.send('Browser.setDownloadBehavior', {
      behavior: 'allowAndName',
      downloadPath: downloads,
      eventsEnabled: true,
    });
    return tab;
  }

  resize(width, height, deviceScaleFactor = 1) {
    const metrics = { width, height, deviceScaleFactor, mobile: false };
    return this.send('Emulation.setDeviceMetricsOverride', metrics);
  }

  async visit(url) {
    const loaded = once(this.browser, 'Page.loadEventFired');
    await this.send('Page.navigate', { url });
    await loaded;
  }

  /** Calls a function in the page. Its arguments and its result must be JSON. */
  async run(code, ...values) {
    const { result, exceptionDetails } = await this.send('Runtime.evaluate', {
      expression: `(${code})(...${JSON.stringify(values)})`,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  async until(code, ...values) {
    for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await pause(50)) {
      const result = await this.run(code, ...values);
      if (result) return result;
    }
    const shown = await this.run(() => document.body.innerText);
    throw new Error(`Gave up on ${code} with ${values}.\n${this.faults}\nThe page says:\n${shown}`);
  }

  /** Waits until such an element can be seen and used, and gives its text and its box. */
  find(selector, text = '') {
    const look = (selector, text) => {
      const element = [...document.querySelectorAll(selector)]
        .filter((it) => it.checkVisibility({ checkVisibilityCSS: true }) && !it.disabled)
        .find((it) => it.textContent.includes(text));
      element?.scrollIntoView({ block: 'nearest' });
      return element && { text: element.textContent, ...element.getBoundingClientRect().toJSON() };
    };
    return this.until(look, selector, text);
  }

  mouse(type, [x, y], more = {}) {
    return this.send('Input.dispatchMouseEvent', { type, x, y, ...more });
  }

  async drag(first, ...rest) {
    const held = { button: 'left', clickCount: 1 };
    await this.mouse('mousePressed', first, held);
    for (const point of rest) await this.mouse('mouseMoved', point, { button: 'left', buttons: 1 });
    await this.mouse('mouseReleased', rest.at(-1) ?? first, held);
  }

  async click(selector, text) {
    const { x, y, width, height } = await this.find(selector, text);
    await this.drag([x + width / 2, y + height / 2]);
  }

  async type(selector, text) {
    await this.click(selector);
    await this.send('Input.insertText', { text });
  }

  async press(key, { control = false } = {}) {
    const event = { key, windowsVirtualKeyCode: KEY_CODES[key], modifiers: control ? 2 : 0 };
    const text = key === 'Enter' ? '\r' : '';
    await this.send('Input.dispatchKeyEvent', { type: 'keyDown', ...event, text });
    await this.send('Input.dispatchKeyEvent', { type: 'keyUp', ...event });
  }

  async drop(selector, ...files) {
    const { x, y, width, height } = await this.find(selector);
    const data = { items: [], files, dragOperationsMask: 1 };
    const middle = { x: x + width / 2, y: y + height / 2 };
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await this.send('Input.dispatchDragEvent', { type, ...middle, data });
    }
  }

  /** Clicks, and gives the name and the bytes of the file that comes. */
  async download(selector, text) {
    const begun = once(this.browser, 'Browser.downloadWillBegin');
    const news = on(this.browser, 'Browser.downloadProgress');
    await this.click(selector, text);
    const [{ guid, suggestedFilename }] = await begun;
    for await (const [{ state }] of news) if (state !== 'inProgress') break;
    return { name: suggestedFilename, bytes: await readFile(`${this.downloads}/${guid}`) };
  }
}

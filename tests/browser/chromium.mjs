// Debian's Chromium, driven through its DevTools pipe.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { existsSync } from 'node:fs';

// The same engine, without the cost of a window's controls.
const SHELL = '/usr/bin/chromium-headless-shell';
const PROGRAM = process.env.CHROMIUM ?? (existsSync(SHELL) ? SHELL : 'chromium');

const FLAGS = [
  '--headless',
  '--remote-debugging-pipe',
  '--disable-gpu',
  '--disable-software-rasterizer',
  '--disable-dev-shm-usage',
  '--no-first-run',
  // It shows only the test's own daemon, and its sandbox cannot start as root or in a container.
  '--no-sandbox',
  // No name resolves, and no other address: so it can reach nothing else.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--no-proxy-server',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-extensions',
  '--disable-sync',
  '--disable-breakpad',
  '--disable-features=MediaRouter,DnsOverHttps,OptimizationHints,SpareRendererForSitePerProcess',
];

export class Chromium extends EventEmitter {
  #process;
  #sent = 0;
  #waiting = new Map();

  constructor(profile) {
    super();
    const flags = [...FLAGS, `--user-data-dir=${profile}`];
    const stdio = ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'];
    this.#process = spawn(PROGRAM, flags, { stdio });
    let unread = '';
    this.#process.stdio[4].setEncoding('utf8').on('data', (text) => {
      const messages = (unread + text).split('\0');
      unread = messages.pop();
      for (const message of messages) this.#hear(JSON.parse(message));
    });
  }

  #hear({ id, result, error, method, params }) {
    if (method) return this.emit(method, params);
    const { resolve, reject } = this.#waiting.get(id);
    this.#waiting.delete(id);
    return error ? reject(new Error(error.message)) : resolve(result);
  }

  send(method, params = {}, sessionId = undefined) {
    const id = ++this.#sent;
    this.#process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  async close() {
    this.send('Browser.close');
    await once(this.#process, 'exit');
  }
}

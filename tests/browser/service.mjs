// The real `stele serve`, on a port and a data folder of its own.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

const PROGRAM = process.env.STELE_PROGRAM ?? 'build/stele';

export async function startService(data) {
  const env = { ...process.env, STELE_DATA: data, STELE_LISTEN: '127.0.0.1:0' };
  const daemon = spawn(PROGRAM, ['serve'], { env, stdio: ['ignore', 'pipe', 'ignore'] });
  process.on('exit', () => daemon.kill('SIGKILL'));
  let url;
  for await (const line of createInterface({ input: daemon.stdout })) {
    url = line.match(/^Listening on (\S+)/)?.[1];
    if (url) break;
  }
  if (!url) throw new Error(`${PROGRAM} serve did not start.`);
  return {
    url,
    json: async (path) => (await fetch(url + path)).json(),
    command: (...words) => execFileSync(PROGRAM, words, { env, encoding: 'utf8', stdio: 'pipe' }),
    async stop() {
      daemon.kill();
      await once(daemon, 'exit');
    },
  };
}

import { onTestFinished } from 'vitest';
import { Host } from '../../host/operations/host.ts';
import { inProcess } from '../../host/runner/in-process.ts';
import { sessionClient } from '../../host/seats/client.ts';
import { Ledger } from '../../host/storage/ledger.ts';

/** The host of a test's home in the test's own process, with its packs there too and its ledger in memory. */
export function hostInProcess(home, { place = inProcess(), ledger = new Ledger() } = {}) {
  const host = new Host({ home: home.dir, ledger, place });
  onTestFinished(() => host.stop(1_000));
  const agent = (options = {}) => {
    const client = sessionClient({ env: {}, ...options }, 'test-agent');
    return {
      json: async (op, args) => JSON.parse(JSON.stringify((await host.call({ ...client, json: true }, op, args)).body)),
      text: async (op, args) => (await host.call(client, op, args)).text,
    };
  };
  return { host, agent };
}

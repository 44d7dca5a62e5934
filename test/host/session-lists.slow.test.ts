import { expect, test } from 'vitest';
import { SessionLists } from '../../host/doors/mcp/session-lists.ts';
import { sessionClient } from '../../host/seats/client.ts';
import { hostInProcess } from '../support/in-process.ts';
import { tallyHome } from '../support/test-packs.ts';

test('a change of the tools is announced once, also if they were listed in between', async () => {
  const { home } = await tallyHome();
  const { host, agent } = hostInProcess(home);
  let announced = 0;
  const client = sessionClient({ env: {}, games: ['tally'] }, 'test-agent');
  const lists = new SessionLists(host, client, true, { tools: () => announced++, resources() {} });
  const names = () => lists.tools().map(({ name }) => name);
  expect(names()).toContain('tally_add');
  home.configure({ games: { tally: { deny: ['add'] } } });
  expect(names()).not.toContain('tally_add');
  await agent().json('games');
  await agent().json('games');
  expect(announced).toBe(1);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Access } from '../../host/doors/http/access.ts';
import { issueToken, recordOfToken, renewToken, tokenNames } from '../../host/doors/http/tokens.ts';
import { openHome, scratch } from '../support/home.ts';

test('no header but the right one is granted anything', () => {
  const home = scratch();
  const token = issueToken(home, 'agent');
  const access = new Access(home, { warn() {} }, { user: 'ann', password: 'open sesame' });
  const altered = fc
    .tuple(fc.nat(token.length - 1), fc.string({ maxLength: 3 }))
    .map(([at, text]) => token.slice(0, at) + text + token.slice(at + 1))
    .filter((text) => text.trim() !== token);
  const secret = fc.oneof(altered, fc.string({ unit: 'binary' }));
  const header = fc.oneof(
    secret,
    secret.map((text) => `Bearer ${text}`),
    secret.map((text) => `Basic ${Buffer.from(`ann:${text}`).toString('base64')}`),
  );
  fc.assert(
    fc.property(header, (text) => access.grantFor(text) === undefined),
    { seed: 8, numRuns: 1_000 },
  );
  expect(access.grantFor(`bearer ${token}`)).toMatchObject({ name: 'agent' });
});

test('renewing a token keeps its limits and ends the old one', () => {
  const home = scratch();
  const first = renewToken(home, 'codex', { watchOnly: true, games: ['nim'] });
  const second = renewToken(home, 'codex');
  expect(recordOfToken(home, first)).toBeUndefined();
  expect(recordOfToken(home, second)).toMatchObject({ name: 'codex', watchOnly: true, games: ['nim'] });
});

test('the token command prints the token alone, and names each mistake', async () => {
  const home = openHome();
  const { stdout } = await home.run(['token', 'issue', 'agent']);
  expect(stdout).toMatch(/^gamehost\.agent\.[\w-]{43}\n$/);
  for (const [words, cause] of [
    [['issue', 'agent'], 'has a token already'],
    [['issue', 'my/agent'], 'a-z, 0-9'],
    [['issue', 'second', '--game', 'showdwon'], 'Did you mean "showdown"'],
    [['issue', 'second', '--game', ''], 'There is no game ""'],
    [['revoke', 'agnet'], 'Did you mean "agent"'],
    [['rotate', 'nobody'], 'There is no client'],
  ])
    expect((await home.run(['token'].concat(words))).stderr).toContain(cause);
  expect(tokenNames(home.dir)).toEqual(['agent']);
  expect(recordOfToken(home.dir, stdout.trim())).toMatchObject({ name: 'agent' });
});

import { expect, test } from 'vitest';
import { testClock } from '../support/clock.ts';
import { writeFiles } from '../support/home.ts';
import { dialHome } from '../support/test-packs.ts';
import { add, sheetHome } from './flow-pack.ts';

async function agentOf(home, game = 'sheet') {
  const agent = await home.mcp([game, '--json']);
  return {
    ...agent,
    run: (name, args) => agent.json('flow', { op: 'run', name, args }),
    list: async () =>
      Object.fromEntries((await agent.json('flow', { op: 'list' })).flows.map((flow) => [flow.name, flow])),
  };
}

const statuses = ({ flows }) => flows.map(({ name, status }) => `${name} ${status}`);

test('dependencies run in order and once, and a setup that holds is reused', async () => {
  const home = await sheetHome({
    label: { kind: 'setup', steps: [{ action: 'write', args: { word: 'go' } }] },
    five: { kind: 'setup', depends: ['label'], provides: ['sheet.total >= 5'], steps: [add(5)] },
    check: {
      depends: ['five', 'five'],
      requires: ['sheet.total>=5'],
      steps: [add(1), { assert: "sheet.word == 'go'" }],
    },
    rich: { requires: [{ assert: 'sheet.total > 100', message: 'The total is too low' }], steps: [add(1)] },
    liar: { kind: 'setup', provides: ['sheet.total == 1000'], steps: [add(1)] },
  });
  const agent = await agentOf(home);
  const before = await agent.list();
  expect(before.check).toMatchObject({ available: true, reasons: [], kind: 'regression', origin: 'home' });
  expect(before.rich).toMatchObject({
    available: false,
    reasons: ['The total is too low. Expected sheet.total > 100, but sheet.total is 0.'],
  });
  expect(await agent.json('act', add(1)), 'a list shows no state').toMatchObject({ code: 'STALE' });

  const first = await agent.run('check');
  expect(statuses(first)).toEqual(['label passed', 'five passed', 'check passed']);
  expect(first).toMatchObject({ ok: true, outcome: 'done', view: { sheet: { total: 6 } } });
  expect((await agent.run('check')).coverage).toEqual({
    ran: ['check'],
    reused: ['five'],
    skipped: ['label'],
    regressionRan: true,
  });
  expect((await agent.run('five')).coverage).toMatchObject({ ran: [], regressionRan: false });
  expect((await agent.list()).five.holds).toBe(true);
  expect(await agent.run('rich')).toMatchObject({
    outcome: 'refused',
    code: 'FLOW_UNAVAILABLE',
    view: { sheet: { total: 7 } },
  });
  expect(await agent.run('liar')).toMatchObject({ code: 'FLOW_FAILED', failure: { at: 'provides' } });
  expect((await agent.json('review')).actions).toBe(5);
  expect((await home.run(['observe', 'sheet'])).stdout).toContain('This game has 11 flows');
});

test('any step that does not end well fails the flow, with the step, the reason and the state', async () => {
  const failing = {
    refused: [add(13), 'UNLUCKY'],
    idle: [add(0), 'NO_EFFECT'],
    expected: [add(1, 'sheet.total < 0'), 'EXPECT_FAILED'],
    asserted: [{ assert: 'sheet.total < 0' }, 'EXPECT_FAILED'],
    misspelt: [{ assert: 'true || sheet.totl < 0' }, 'BAD_CONDITION'],
    late: [{ wait: 'sheet.total < 0', timeout: 0 }, 'WAIT_TIMEOUT'],
  };
  const flows = Object.entries(failing).map(([name, [step]]) => [name, { steps: [add(1), step, add(1000)] }]);
  const home = await sheetHome({
    ...Object.fromEntries(flows),
    cheating: { steps: [add(1000), { action: 'wipe' }] },
    after: { depends: ['refused'], steps: [add(1000)] },
    lost: { steps: [add(99), add(1000)] },
  });
  const agent = await agentOf(home);
  for (const [name, [, code]] of Object.entries(failing)) {
    const reply = await agent.run(name);
    expect(reply, name).toMatchObject({
      ok: false,
      outcome: 'partial',
      code: 'FLOW_FAILED',
      failure: { flow: name, step: 2, code },
    });
    expect(reply.view.sheet.total).toBeLessThan(1000);
  }
  expect((await agent.list()).cheating.reasons[0]).toContain('not allowed');
  expect(await agent.run('cheating')).toMatchObject({
    outcome: 'refused',
    failure: { step: 2, code: 'NOT_ALLOWED' },
    view: { sheet: { total: 7 } },
  });
  expect(statuses(await agent.run('after'))).toEqual(['refused failed', 'after skipped']);
  expect(await agent.run('lost')).toMatchObject({ outcome: 'unknown', failure: { step: 1 } });
  expect(await agent.run('idle')).toMatchObject({ outcome: 'refused', code: 'HALTED' });
  expect((await agent.list()).idle.available).toBe(false);
});

test('arguments are typed, have defaults, and stay values', async () => {
  const input = { properties: { n: { type: 'integer', default: 2 }, word: { type: 'string' } }, required: ['word'] };
  const steps = [
    add('${n}', 'sheet.total >= ${n}'),
    { action: 'write', args: { word: '<${word}> $${n}' }, expect: "sheet.word.startsWith('<${word}>')" },
    { assert: "${word} != 'no'" },
  ];
  const agent = await agentOf(await sheetHome({ fill: { input, steps } }));
  expect((await agent.run('fill', { word: `it's "so"\\`, n: '3' })).view.sheet).toEqual({
    total: 3,
    word: `<it's "so"\\> \${n}`,
  });
  expect(await agent.run('fill', { word: 'yes' })).toMatchObject({ ok: true, view: { sheet: { total: 5 } } });
  for (const args of [{}, { word: 'a', n: 'many' }, { word: 'a', m: 1 }])
    expect(await agent.run('fill', args)).toMatchObject({ ok: false, code: 'BAD_ARGUMENTS' });
});

test('a bad file costs only its own flow and those that depend on it', async () => {
  const home = await sheetHome({
    torn: '{"steps": [',
    egg: { depends: ['hen'], steps: [add(1)] },
    hen: { depends: ['egg'], steps: [add(1)] },
    needy: { depends: ['torn'], steps: [add(1)] },
    coded: { script: true },
    climb: { steps: [add(1)] },
    good: { steps: [add(1)] },
  });
  const agent = await agentOf(home);
  const listed = await agent.list();
  const mistakes = {
    torn: 'not valid JSON',
    egg: 'egg > hen > egg',
    needy: 'torn.json',
    coded: 'only inside a locked pack',
  };
  for (const [name, words] of Object.entries(mistakes)) {
    expect(listed[name].reasons.join(' ')).toContain(words);
    expect(await agent.run(name)).toMatchObject({ code: 'BAD_FILE', message: expect.stringContaining(words) });
  }
  expect(listed.climb.origin).toBe('pack');
  expect(await agent.run('good')).toMatchObject({ ok: true, view: { sheet: { total: 1 } } });
  expect((await agent.run('godo')).message).toContain('Did you mean "good"');
});

test('a script plays through the transaction, keeps its memory, and cannot catch a failure away', async () => {
  const home = await sheetHome();
  const agent = await agentOf(home);
  expect(await agent.run('climb', { goal: 2 })).toMatchObject({ ok: true, data: ['add', 'add'] });
  expect(await agent.run('careful')).toMatchObject({ ok: true, data: ['UNLUCKY', 'late'] });
  expect(await agent.run('swallow')).toMatchObject({
    failure: { step: 1, code: 'UNLUCKY' },
    view: { sheet: { total: 2 } },
  });
  expect((await agent.run('fumble')).failure).toMatchObject({ at: 'script', code: 'BAD_ARGUMENTS' });
  expect(await agent.run('giveup')).toMatchObject({
    code: 'FLOW_FAILED',
    failure: { at: 'script', code: 'TOO_RISKY' },
  });
  await home.killHost();
  expect((await home.json(['flow', 'sheet', 'run', 'climb', 'goal=3'])).message).toContain('climb 2');
});

test('a long flow returns running with its progress, holds the lease, and can be stopped', async () => {
  const steps = [add(1), { wait: 'sheet.total < 0', timeout: 600 }, add(1)];
  const home = await sheetHome({ slow: { steps } }, { config: { callSeconds: 1 }, clock: await testClock() });
  const agent = await agentOf(home);
  for (const [name, progress] of [
    ['slow', 'slow: step 2 of 3, wait'],
    ['hang', 'hang: thinking hard'],
  ]) {
    expect(await agent.run(name)).toMatchObject({ outcome: 'running' });
    await expect.poll(() => agent.json('wait')).toMatchObject({ outcome: 'running', progress });
    expect(await home.json(['flow', 'sheet', 'run', 'careful'])).toMatchObject({ code: 'LEASE_HELD' });
    let reply = await agent.json('control', { op: 'stop' });
    while (reply.outcome === 'running') reply = await agent.json('wait');
    expect(reply).toMatchObject({ code: 'STOPPED', failure: { flow: name }, view: { sheet: { total: 1 } } });
  }
});

test('an action after which the game does not come to rest fails the flow', async () => {
  const spin = { steps: [{ action: 'write', args: { word: 'spin' } }, add(1)] };
  const agent = await agentOf(await sheetHome({ spin }, { clock: await testClock() }));
  expect(await agent.run('spin')).toMatchObject({
    outcome: 'partial',
    failure: { step: 1, code: 'UNSETTLED' },
    view: { sheet: { total: 0 } },
  });
});

test('an action with no sign of its effect ends the flow as unknown, and an absent game leaves the list open', async () => {
  const { home, dial } = await dialHome({ settings: { patience: 500 } });
  writeFiles(home.dir, { 'flows/dial/twice.json': { steps: [1, 2].map((by) => ({ action: 'turn', args: { by } })) } });
  const agent = await agentOf(home, 'dial');
  dial.onPost = () => (dial.frozen = true);
  expect(await agent.run('twice')).toMatchObject({ ok: false, outcome: 'unknown', failure: { step: 1 } });
  expect(dial.posts).toHaveLength(1);
  await agent.json('observe');
  await agent.json('control', { op: 'resolve' });
  await dial.close();
  expect((await agent.list()).twice).toMatchObject({ available: null, reasons: [expect.any(String)] });
});

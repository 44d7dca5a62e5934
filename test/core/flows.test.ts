import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFlow } from '../../core/flows/flow.ts';
import { junitXml } from '../../core/flows/junit.ts';
import { chainOf, checkPackFlows, readLibrary } from '../../core/flows/library.ts';
import { fillCondition, fillStep, literally } from '../../core/flows/placeholders.ts';
import { compileCondition } from '../../core/observation/conditions.ts';
import { findingText } from '../../core/schema/documents.ts';

const SEEDED = { seed: 5, numRuns: 300 };
const bytesOf = (content) => Buffer.from(typeof content === 'string' ? content : JSON.stringify(content, null, 2));
const source = (name, content) => ({ name, origin: 'home', file: `${name}.json`, bytes: bytesOf(content) });
const awkward = fc
  .array(fc.constantFrom('"', "'", '\\', '$', '{', '}', '${x}', '\n', ' || true', '马', '🪁', 'a'))
  .map((parts) => parts.join(''));

const MANIFEST = {
  actions: {
    take: { kind: 'write', input: { properties: { n: { type: 'integer' } }, required: ['n'] } },
    refill: { kind: 'cheat' },
  },
};
const check = (flow) =>
  checkPackFlows(new Map([['flows/a.json', bytesOf(flow)]]), MANIFEST)
    .map(findingText)
    .join('\n');
const take = (n) => ({ action: 'take', args: { n } });

test.each([
  [
    { steps: [take(1), { action: 'tkae' }] },
    /^flows\/a\.json:9: Step 2: There is no action "tkae". Did you mean "take"/,
  ],
  [{ input: { properties: { n: {} } }, steps: [{ action: 'tkae', args: { n: '${n}' } }] }, /no action "tkae"/],
  [{ steps: [take('many')] }, /n must be integer/],
  [{ steps: [take('${m}')] }, /no argument "m"/],
  [{ steps: [{ actoin: 'take' }] }, /A step is/],
  [{ steps: [{ assert: 'a ==' }] }, /Step 1: "a =="/],
  [{ steps: [{ assert: 'true', timeout: 3 }] }, /assert, message/],
  [{ steps: [{ wait: true, timeout: -1 }] }, /0 to 3600/],
  [{ requires: ['(('], steps: [take(1)] }, /requires: "\(\("/],
  [{ depends: ['a'], steps: [take(1)] }, /cycle: a > a/],
  [{ depends: ['b'], steps: [take(1)] }, /no flow "b"\. There are none/],
  [{ input: { properties: { n: { type: 'integer', default: 'x' } } }, steps: [take(1)] }, /input: .*n must be integer/],
  [{ script: true, steps: [take(1)] }, /both steps and a script/],
  [{ steps: [] }, /does and checks nothing/],
  [{ kind: 'smoke', steps: [take(1)] }, /kind must be one of/],
])('check finds the mistake in %j', (flow, words) => {
  expect(check(flow)).toMatch(words);
});

test('check passes sound flows, whatever the owner allows', () => {
  const input = {
    properties: { n: { type: 'integer' }, seconds: { type: 'number' }, move: { type: 'string' } },
    required: ['n'],
  };
  const steps = [
    take('${n}'),
    { action: 'refill' },
    { wait: 'table.pile < ${n}', timeout: '${seconds}' },
    { action: '${move}' },
  ];
  expect(check({ input, steps })).toBe('');
  expect(check('// a script\n{"script": true,}')).toBe('');
});

test('a dependency must be able to run on its defaults', () => {
  const needy = { input: { properties: { n: {} }, required: ['n'] }, steps: [take('${n}')] };
  const library = readLibrary([source('needy', needy), source('top', { depends: ['needy'] })]);
  expect([...library.values()].map(({ findings }) => findings.length)).toEqual([0, 1]);
});

test('in any graph, exactly the flows on a cycle are refused, and a chain has each dependency once and first', () => {
  const graphs = fc.array(fc.uniqueArray(fc.nat(5), { maxLength: 2 }), { minLength: 6, maxLength: 6 });
  const property = fc.property(graphs, (graph) => {
    const library = readLibrary(
      graph.map((needs, node) => source(`f${node}`, { depends: needs.map((need) => `f${need}`), steps: [take(1)] })),
    );
    for (const [node, needs] of graph.entries()) {
      const reached = new Set(needs);
      for (const next of reached) for (const further of graph[next]) reached.add(further);
      const flow = library.get(`f${node}`);
      expect(flow.findings.length > 0).toBe(reached.has(node));
      const chain = chainOf(library, flow);
      expect(chain).toHaveLength(reached.add(node).size);
      if (chain.some(({ findings }) => findings.length > 0)) continue;
      const names = chain.map(({ name }) => name);
      for (const [place, { depends }] of chain.entries())
        expect(names.slice(0, place)).toEqual(expect.arrayContaining(depends));
    }
  });
  fc.assert(property, { ...SEEDED, numRuns: 100 });
});

test('an argument is a value in a condition, bare or inside either kind of quotes', () => {
  const property = fc.property(awkward, (word) => {
    for (const written of ['said == ${word}', 'said == "${word}"', "said == '${word}'"]) {
      const condition = compileCondition(fillCondition(written, { word }));
      expect([condition.holds({ said: word }), condition.holds({ said: `${word}!` })]).toEqual([true, false]);
    }
  });
  fc.assert(property, SEEDED);
});

test('recorded values come through substitution unchanged', () => {
  const property = fc.property(fc.oneof(awkward, fc.array(awkward)), (value) => {
    expect(fillStep({ args: literally({ value }) }, { x: 1 })).toEqual({ args: { value } });
  });
  fc.assert(property, SEEDED);
});

test('no content makes the reader throw', () => {
  const any = fc.jsonValue({ maxDepth: 3 });
  const step = fc.dictionary(
    fc.constantFrom('action', 'args', 'wait', 'assert', 'expect', 'timeout'),
    fc.oneof(any, awkward),
  );
  const input = fc.dictionary(fc.constantFrom('properties', '$ref', 'required', 'allOf', 'type'), any);
  const shaped = fc.record({ steps: fc.array(step), input, requires: fc.array(awkward) }, { requiredKeys: [] });
  const property = fc.property(fc.oneof(shaped, any, fc.string()), (content) => {
    const library = readLibrary([source('a', content), source('b', { depends: ['a'] })]);
    expect([...library.keys()]).toEqual(['a', 'b']);
  });
  fc.assert(property, SEEDED);
  expect(
    readFlow(source('deep', `{"steps":[{"args":${'['.repeat(500)}${']'.repeat(500)}}]}`)).findings[0].message,
  ).toContain('nested');
});

test('a JUnit report counts its cases, and text cannot break out of it', () => {
  const cases = [
    { name: 'fine', ms: 1500 },
    { name: '"a" <b>', failure: { message: 'one\ntwo', type: 'X', detail: ']]></failure>\u0000\ud800&' } },
    { name: 'later', skipped: 'not needed' },
  ];
  expect(junitXml([{ name: 'game', cases }]).split('\n')).toEqual([
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites tests="3" failures="1" errors="0" time="1.500">',
    '<testsuite name="game" tests="3" failures="1" errors="0" time="1.500" skipped="1">',
    '<testcase name="fine" classname="game" time="1.500"/>',
    '<testcase name="&#34;a&#34; &#60;b&#62;" classname="game" time="0.000">',
    '<failure message="one&#10;two" type="X">]]&#62;&#60;/failure&#62;\ufffd\ufffd&#38;</failure>',
    '</testcase>',
    '<testcase name="later" classname="game" time="0.000">',
    '<skipped message="not needed"/>',
    '</testcase>',
    '</testsuite>',
    '</testsuites>',
    '',
  ]);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkView } from '../../core/observation/check-view.ts';
import { textOf } from '../../core/pack/declared.ts';
import { fits, recordable, restored } from '../../host/links/recorded-frame.ts';
import { HiddenLines } from '../../host/secrets/hidden-lines.ts';
import { Secrets } from '../../host/secrets/secrets.ts';
import { shownView } from '../../host/secrets/shown.ts';
import { Redactor } from '../../host/storage/redactor.ts';

const TOKEN = 'tk9Qz4Lm7Xw2Vb8Nc5Rd1Hs6Jf3Gy0Pa';

function hiding(...secrets) {
  const redactor = new Redactor();
  redactor.hide(secrets);
  return redactor;
}

test('a secret is hidden however it is escaped or encoded', () => {
  const secret = 'pä ss"w/o&r\\d!9';
  const redactor = hiding(secret);
  for (const form of [
    secret,
    JSON.stringify(secret).slice(1, -1),
    String.raw`p\u00e4 ss\"w/o&r\\d!9`,
    encodeURIComponent(secret),
    new URLSearchParams({ s: secret }).toString().slice(2),
    Buffer.from(secret).toString('base64'),
    Buffer.from(secret).toString('hex'),
  ])
    expect(redactor.text(`<${form}>`), form).toBe('<[secret]>');
  for (const user of ['a', 'ab', 'abc']) {
    expect(hiding(TOKEN).text(btoa(`${user}:${TOKEN}`))).toMatch(/^.{3,6}\[secret].{0,3}$/);
    expect(hiding('abc').text(`Basic ${btoa(`${user}:abc`)}`)).toBe('Basic [secret]');
  }
});

test('wherever a text is cut, little of a secret is left', () => {
  const redactor = hiding(TOKEN);
  const said = `the token is ${TOKEN}, keep it`;
  for (let at = 1; at < said.length; at++) {
    expect(redactor.text(textOf(said, at))).not.toContain(TOKEN.slice(0, 6));
    expect(redactor.text(said.slice(0, at))).not.toContain(TOKEN.slice(0, 8));
    expect(redactor.text(said.slice(at))).not.toContain(TOKEN.slice(-8));
    expect(redactor.text(`got "${said.slice(0, at)}" instead`)).not.toContain(TOKEN.slice(0, 12));
  }
  expect(hiding('password123').text('wrong password')).toBe('wrong password');
});

test('output in any pieces comes out as it would whole', () => {
  const outputs = [`a ${TOKEN}\nb 1234 123456\n`, `${`${'x'.repeat(500)} ${TOKEN} `.repeat(100)}\n`];
  const redactor = hiding(TOKEN, '1234');
  fc.assert(
    fc.property(fc.constantFrom(...outputs), fc.integer({ min: 1, max: 40 }), (output, share) => {
      const lines = new HiddenLines(redactor);
      const pieces = output.match(new RegExp(`[^]{1,${Math.ceil(output.length / share)}}`, 'g'));
      return pieces.map((piece) => lines.add(piece)).join('') + lines.end() === redactor.text(output);
    }),
    { seed: 13, numRuns: 60 },
  );
});

test('a common secret is hidden as a whole word, and hiding twice changes nothing', () => {
  const redactor = hiding('dragon', 1234, 'ab', 'secret');
  const shown = redactor.text(String.raw`dragon dragondance 1234 123456 0.1234 pw=ab about \ndragon %20ab`);
  expect(shown).toBe(String.raw`[secret] dragondance [secret] 123456 0.1234 pw=[secret] about \n[secret] %20[secret]`);
  expect(redactor.text(shown)).toBe(shown);
});

test('no secret breaks a view, or changes what play rests on', () => {
  const words = ['turn', 'true', '1234', 'dragon', 'table', 'key', 'write', 'unit-17a', 'unit-17b', '[secret]', '1'];
  const view = {
    status: 'turn',
    basis: words,
    sections: { table: { rows: words.map((key) => ({ key, text: `a ${key}`, data: { [key]: true, n: 1234 } })) } },
    legal: [{ action: 'turn', args: { to: 'dragon' }, basis: 'unit-17a' }],
    legalText: { turn: 'to=dragon' },
    actions: { turn: { kind: 'write', description: 'Turn.', input: { enum: words } } },
  };
  fc.assert(
    fc.property(fc.subarray(words), (secrets) => {
      const { sections, ...rest } = checkView(shownView(view, hiding(...secrets)));
      expect({ ...rest, sections: view.sections }).toEqual(view);
      expect(sections.table.rows.map(({ data }) => new Set(Object.values(data)))).toEqual(
        words.map(() => new Set([1234, true])),
      );
      for (const secret of secrets.filter((word) => word.startsWith('unit')))
        expect(JSON.stringify(sections)).not.toContain(secret);
    }),
    { seed: 13 },
  );
});

test('a row that was shown as it is gets hidden once its secret is learnt', () => {
  const rows = [
    { key: 'plain', text: 'nothing here' },
    { key: 'text', text: `said ${TOKEN}` },
    { key: 'data', data: { deep: [TOKEN] } },
    { key: TOKEN, text: 'named' },
  ];
  const view = { status: 'turn', basis: 0, sections: { table: { rows } }, legal: [] };
  const redactor = hiding('another-secret-99');
  const shown = () => shownView(view, redactor).sections.table.rows;
  expect(shown()).toBe(rows);
  redactor.hide(TOKEN);
  expect(JSON.stringify(shown())).toBe(JSON.stringify(rows).replaceAll(TOKEN, '[secret]'));
  expect(shown()[0]).toBe(rows[0]);
});

test("a seat hides its pack's secrets, but not another pack's or another client's", () => {
  const all = new Redactor();
  const secrets = new Secrets(all);
  const [first, other] = [secrets.open('nim', {}), secrets.open('go', {})];
  secrets.open('nim:2', { password: 'stones left' }).hide(['stones left', TOKEN]);
  const said = `stones left ${TOKEN}`;
  expect([first, secrets.open('nim:3', {}), other, all].map((redactor) => redactor.text(said))).toEqual([
    'stones left [secret]',
    'stones left [secret]',
    said,
    '[secret] [secret]',
  ]);
});

test("a recording keeps the game's words and loses the login", () => {
  const redactor = hiding('turn');
  const hello = recordable({ dir: 'out', frame: { t: 'hello', as: 'turn' } }, redactor);
  const frame = { phase: 'turn', turn: 3, password: 'turn', said: 'it is turn' };
  const state = recordable({ dir: 'in', frame }, redactor);
  expect(state).toEqual({ phase: 'turn', turn: 3, password: '[secret]', said: 'it is [secret]' });
  expect(restored(state, redactor).said).toBe(frame.said);
  const sent = [{ t: 'hello', as: 'other' }, { t: 'hello' }, { t: 'bye', as: 'turn' }, { t: 'hello', more: 1 }];
  expect(sent.map((each) => fits(hello, each))).toEqual([true, true, false, false]);
  expect(['seed 123456', 'seed 123457'].map((each) => fits('seed [secret]56', each))).toEqual([true, false]);
});

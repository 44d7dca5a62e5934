import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHome, scratch, writeFiles } from '../support/home.ts';
import { newPack } from './authoring.ts';

const CODE = `import { draw, picture, section } from 'gamehost/pack';
export default {
  read: () => 0,
  view: () => ({
    status: 'idle',
    basis: 0,
    legal: [],
    sections: { you: section({ hand: ['ace', 2], at: { x: 1 }, hidden: { data: 3 }, none: null, blank: {} }) },
  }),
  prepare: () => ({ outcome: 'done' }),
  picture: () => picture({ width: 60, height: 20, label: 'Score' }, draw('text', { y: 15 }, CHILDREN)),
};`;

async function homeWith(children) {
  const home = openHome();
  await home.install(writeFiles(await newPack(), { 'index.ts': CODE.replace('CHILDREN', children) }));
  return home;
}

test('a list or an object in a section is shown, and a row that has only data is not', async () => {
  const home = await homeWith("''");
  expect((await home.run(['observe', 'stones'])).stdout).toContain('[you]\nhand: ["ace",2]\nat: {"x":1}\n[legal]');
  expect((await home.json(['observe', 'stones'])).view.you).toMatchObject({ hand: ['ace', 2], hidden: 3 });
});

test('a number in a picture is drawn as its text, zero too', async () => {
  const pngOf = async (children) => {
    const file = join(scratch(), 'view.png');
    const { code, output } = await (await homeWith(children)).run(['observe', 'stones', '--out', file]);
    expect(code, output).toBe(0);
    return readFileSync(file);
  };
  expect(await pngOf('13, 0')).toEqual(await pngOf("'130'"));
});

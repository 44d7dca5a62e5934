import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pngOf } from '../../host/operations/pictures/png.ts';
import { draw, picture } from '../../core/pack/picture.ts';

async function pngWith(text, attributes) {
  const sign = draw('text', { x: 5, y: 40, 'font-size': 32, ...attributes }, text);
  const { image, notice } = await pngOf(picture({ width: 300, height: 60, label: 'a sign' }, sign));
  const dir = process.env.GAMEHOST_PICTURES;
  if (dir) writeFileSync(join(dir, `sign-${text}.png`), image.base64, 'base64');
  expect(notice).toBeUndefined();
  return image.base64;
}

// Any two characters that no font has would be the same box.
test.each([
  ['Amy 阿米娅', 'Amy 能天使', {}],
  ['あい 1', 'アイ 1', { 'font-weight': 700 }],
  ['한글', '게임', { 'font-family': 'monospace' }],
  ['ЖЯ─│', 'ЮБ┌┘', { 'font-family': 'monospace' }],
])('%s and %s are drawn as themselves in a PNG', async (one, other, attributes) => {
  expect(await pngWith(one, attributes)).not.toBe(await pngWith(other, attributes));
});

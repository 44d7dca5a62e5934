import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { systemFontsFor } from '../../host/operations/pictures/system-fonts.ts';
import { scratch, writeFiles } from '../support/home.ts';

function chosen(text, files) {
  const folder = writeFiles(scratch(), Object.fromEntries(files.map((file) => [file, ''])));
  const { paths, lacking } = systemFontsFor(text, [join(folder, 'missing'), folder]);
  return [...paths.map((path) => basename(path)), ...lacking];
}

test("a picture gets the system's font for each script that it has, and no other", () => {
  const debian = ['opentype/noto/NotoSansCJK-Bold.ttc', 'opentype/noto/NotoSansCJK-Regular.ttc', 'DejaVuSans.ttf'];
  const windows = ['arial.ttf', 'malgun.ttf', 'malgunbd.ttf', 'msgothic.ttc', 'MSYH.TTC', 'msyhbd.ttc'];
  expect(chosen('Amiya, Ж, é', debian)).toEqual([]);
  expect(chosen('阿米娅 한', debian)).toEqual(['NotoSansCJK-Regular.ttc']);
  expect(chosen('アーミヤ 한', windows)).toEqual(['MSYH.TTC', 'malgun.ttf']);
  expect(chosen('阿米娅 한', ['Hiragino Sans GB.ttc'])).toEqual(['Hiragino Sans GB.ttc', 'Korean']);
});

import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';

/** The bundled fonts have no Chinese, Japanese or Korean, since one font for those is larger than all of them together. */

const PAN_CJK = [/^(NotoSansCJK|SourceHanSans)\w*(-Regular|-VF)?\./i, /^wqy-\w+hei\./i, /^Arial ?Uni(code)?\./i];

/** The usual fonts of Linux, Windows and macOS, the best first. */
const SCRIPTS = [
  {
    name: 'Chinese and Japanese',
    characters: /[\p{Script=Han}\u3000-\u30ff\uff01-\uffe6]/u,
    files: [
      ...PAN_CJK,
      /^(msyh|Hiragino Sans GB|STHeiti Light|NotoSansSC(-Regular|-VF|\[wght\])?|DroidSansFallback\w*)\./i,
      /^(simsun|msjh|YuGothR|msgothic|NotoSerifCJK\w*-Regular|uming|ipag)\./i,
    ],
  },
  {
    name: 'Korean',
    characters: /\p{Script=Hangul}/u,
    files: [...PAN_CJK, /^(malgun|AppleSDGothicNeo|NanumGothic|NotoSansKR(-Regular|-VF|\[wght\])?)\./i],
  },
];

function fontFolders(): string[] {
  const { WINDIR = 'C:\\Windows', LOCALAPPDATA = homedir(), XDG_DATA_HOME } = process.env;
  if (process.platform === 'win32') return [join(WINDIR, 'Fonts'), join(LOCALAPPDATA, 'Microsoft', 'Windows', 'Fonts')];
  if (process.platform === 'darwin')
    return ['/System/Library/Fonts', '/Library/Fonts', join(homedir(), 'Library/Fonts')];
  const shared = (process.env.XDG_DATA_DIRS || '/usr/local/share:/usr/share').split(':');
  const data = [XDG_DATA_HOME || join(homedir(), '.local/share'), ...shared];
  return [...data.map((folder) => join(folder, 'fonts')), join(homedir(), '.fonts')];
}

function fontsIn(folder: string): string[] {
  try {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    return names.flatMap((name) => (/\.[ot]t[fc]$/i.test(name) ? join(folder, name) : []));
  } catch {
    return [];
  }
}

/** The system's font files that a text needs, and the scripts for which it has none. */
export function systemFontsFor(text: string, folders = fontFolders()): { paths: string[]; lacking: string[] } {
  const scripts = SCRIPTS.filter(({ characters }) => characters.test(text));
  const installed = scripts.length > 0 ? folders.flatMap(fontsIn) : [];
  const found = scripts.map(
    ({ files }) => files.flatMap((file) => installed.filter((path) => file.test(basename(path))))[0],
  );
  return {
    paths: [...new Set(found.filter((path) => path !== undefined))],
    lacking: scripts.flatMap(({ name }, at) => (found[at] ? [] : name)),
  };
}

import type { Manifest } from '../../schemas/types/manifest.js';
import type { Page } from '../pack/index.ts';
import type { PackFiles } from '../packaging/lock.ts';
import { filesIn } from '../packaging/manifest.ts';
import { isText } from '../util/utf8.ts';

/** The pack's Markdown pages. Each is named after its file and titled by its first heading. */
export function writtenPages(manifest: Manifest, files: PackFiles): Page[] {
  return [...filesIn(files, manifest.guide ?? 'guide', '.md')].map(([id, { path, bytes }]) => {
    if (!isText(bytes))
      return { id, title: 'unreadable', text: `${path} is not UTF-8 text. The pack's author must save it as UTF-8.` };
    const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n').trim();
    return { id, title: /^#+[^\S\n]+(.+)$/m.exec(text)?.[1] ?? id, text };
  });
}

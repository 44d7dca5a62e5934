import { posix } from 'node:path';
import type { PackFiles } from '../../../core/packaging/lock.ts';
import { filesIn } from '../../../core/packaging/manifest.ts';
import type { Finding } from '../../../core/schema/documents.ts';
import { didYouMean } from '../../../core/util/suggest.ts';
import { isText, NOT_TEXT } from '../../../core/util/utf8.ts';
import type { Manifest } from '../../../schemas/types/manifest.js';

const CODE = /^ {0,3}(```|~~~)[^]*?^ {0,3}\1|`[^`\n]*`/gm;
/** `[text](target "title")`, or a definition whose target is a page's file. */
const LINK =
  /(?<![\w\\\]])\[[^[\]\n]*\]\((?:<([^>\n]+)>|([^\s()]+))(?: +"[^"\n]*")?\)|^ {0,3}\[[^\]\n]+\]: +(\S+\.md\S*)/gm;
const ELSEWHERE = /^([a-z][\w+.-]*:|\/\/|#)/i;

function decoded(target: string): string {
  try {
    return decodeURIComponent(target);
  } catch {
    return target;
  }
}

/** A page must be text, and a link in it must lead to a file of the pack, or name a page or an action. */
export function guideFindings(manifest: Manifest, files: PackFiles): Finding[] {
  const pages = filesIn(files, typeof manifest.guide === 'string' ? manifest.guide : 'guide', '.md');
  const names = [...pages.keys(), ...Object.keys(manifest.actions ?? {}), 'contents'];
  const findings: Finding[] = [];
  for (const { path: file, bytes } of pages.values()) {
    if (!isText(bytes)) {
      findings.push({ file, ...NOT_TEXT });
      continue;
    }
    const prose = new TextDecoder().decode(bytes).replace(CODE, (code) => code.replace(/[^\n]/g, ' '));
    for (const { 1: bracketed, 2: plain, 3: defined, index } of prose.matchAll(LINK)) {
      const written = bracketed ?? plain ?? defined ?? '';
      const target = decoded(written.replace(/#.*/, '')).normalize('NFC');
      if (ELSEWHERE.test(written) || names.includes(target) || files.has(posix.join(posix.dirname(file), target)))
        continue;
      const meant = target.endsWith('.md') ? [...pages.keys()].map((page) => `${page}.md`) : names;
      findings.push({
        file,
        line: prose.slice(0, index).split('\n').length,
        message: `The link "${written}" leads to no page, action or file of the pack.${didYouMean(target, meant)}`,
        fix: 'Correct the link, or add the page.',
      });
    }
  }
  return findings;
}

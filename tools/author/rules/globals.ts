import { SourceMap, type SourceMapPayload } from 'node:module';
import type { Finding } from '../../../core/schema/documents.ts';
import { BUNDLE_FILE } from '../../../host/packs/bundled.ts';
import type { Compiled } from '../../../host/packs/compile.ts';
import { DECLARE_NODE, WITHHELD } from '../../../host/runner/confined/node-names.ts';

/** Uses of Node's globals in a confined pack's own files. A library's may be in code that never runs. */
export function globalFindings({ code, sourceMap }: Compiled): Finding[] {
  if (!code.includes(WITHHELD)) return [];
  const origins = new SourceMap(JSON.parse(sourceMap) as SourceMapPayload);
  const use = new RegExp(`${WITHHELD}\\.(\\w+)`, 'g');
  const asked = new Set<string>();
  return code.split('\n').flatMap((text, line) =>
    [...text.matchAll(new RegExp(`typeof void 0|${use.source}`, 'g'))].flatMap(({ 1: name, index }) => {
      const origin = origins.findEntry(line, index);
      if (!('originalSource' in origin)) return [];
      const file = origin.originalSource.replace(/^.*?pack:/, '');
      // A file that asks whether it runs on Node can do without.
      if (!name) asked.add(file);
      if (file === BUNDLE_FILE || asked.has(file)) return [];
      return {
        file,
        line: origin.originalLine + 1,
        message: `${name} is not given to a confined pack`,
        fix: DECLARE_NODE,
      };
    }),
  );
}

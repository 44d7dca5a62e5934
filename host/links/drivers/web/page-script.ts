import { readFileSync } from 'node:fs';
import { builtFile } from '../../../paths.ts';
import { PAGE_SCRIPT, type PageSetup } from './shapes.ts';

const FUNCTIONS = ['getComputedStyle', 'queueMicrotask', 'reportError'];

/**
 * The driver's script for a page. Games have their own `Map`, `Text` or `Element`, so each name in the script that
 * could be one of the browser's classes is bound before the game's code runs.
 */
export function pageScript(setup: PageSetup): string {
  const script = readFileSync(builtFile('web-page.js'), 'utf8');
  const names = new Set([...(script.match(/\b[A-Z][A-Za-z\d]{2,}\b/g) ?? []), ...FUNCTIONS]);
  const bound = `const {${[...names].join()}} = window;`;
  return `{${bound} {const SETUP = ${JSON.stringify(setup)};\n${script}}}\n//# sourceURL=${PAGE_SCRIPT}`;
}

// `npm pack` and a global install ask for a build without installing what it needs.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { npm, root } from './npm.mjs';

if (!existsSync(join(root, 'node_modules', 'typescript')))
  npm('ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
npm('run', '--silent', 'build');

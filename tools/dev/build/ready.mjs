// Installs and builds a clone if either is out of date. Plain JavaScript, because it runs before anything is installed.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { npm, root } from './npm.mjs';

const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

const sources = ['core', 'host', 'tools', 'schemas']
  .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file)))
  .filter((file) => /\.(tsx?|json|css|html)$/.test(file) && !file.startsWith(join('schemas', 'types')));

if (changedAt('package-lock.json') > changedAt(join('node_modules', '.package-lock.json'))) {
  npm('ci', '--include=dev', '--no-audit', '--no-fund');
} else if (
  [...sources, 'plugin.schema.json', 'package.json'].some(
    (file) => changedAt(file) > changedAt(join('dist', 'cli.cjs')),
  )
) {
  npm('run', '--silent', 'build');
}

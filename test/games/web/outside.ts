import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const HERE = import.meta.dirname;

export function installed(...path) {
  const found = join(HERE, 'node_modules', ...path);
  if (existsSync(found)) return found;
  throw new Error(`${found} is missing. Run: npm install --prefix test/games/web --no-package-lock --ignore-scripts`);
}

/** The Phaser game is a React component, so it needs a page. */
export function phaserPacMan(dir) {
  installed('pac-man-phaser');
  const contents = `import { createElement } from 'react';
    import { createRoot } from 'react-dom/client';
    import { PacMan } from 'pac-man-phaser';
    createRoot(document.getElementById('root')).render(createElement(PacMan));`;
  buildSync({ stdin: { contents, resolveDir: HERE }, bundle: true, outfile: join(dir, 'game.js') });
  writeFileSync(join(dir, 'index.html'), '<!doctype html><div id="root"></div><script src="game.js"></script>');
  return dir;
}

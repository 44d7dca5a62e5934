import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import standalone from 'ajv/dist/standalone/index.js';
import type { Plugin } from 'esbuild';
import { AJV_OPTIONS, forAjv, PRECOMPILED } from '../../../core/schema/checker.ts';

/** Gives each of our own schemas its validator ready made. Compiling them would take a third of a host's start. */
export const precompiledValidators: Plugin = {
  name: 'precompiled validators',
  setup(bundler) {
    bundler.onLoad({ filter: /\.schema\.json$/ }, async ({ path }) => {
      // Descriptions are for editors and the manual. A field that is itself named `description` holds an object.
      const text = JSON.stringify(JSON.parse(await readFile(path, 'utf8')), (key, value: unknown) =>
        key === 'description' && typeof value === 'string' ? undefined : value,
      );
      const ajv = new Ajv2020({ ...AJV_OPTIONS, $data: text.includes('"$data"'), code: { source: true, esm: true } });
      const code = standalone.default(ajv, ajv.compile(forAjv(JSON.parse(text) as object)));
      const schema = `Object.defineProperty(${text}, Symbol.for(${JSON.stringify(PRECOMPILED.description)}), { value: validate })`;
      return {
        contents: `${code.replace(/export default \w+;/, '')}\nexport default ${schema};`,
        loader: 'js',
        resolveDir: dirname(path),
      };
    });
  },
};

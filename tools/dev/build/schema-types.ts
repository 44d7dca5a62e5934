import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { compile, type JSONSchema } from 'json-schema-to-typescript';

/** Writes schemas/types/<name>.d.ts for each JSON Schema, so that no format is described twice. */
export async function writeSchemaTypes(root: string): Promise<void> {
  const sources = new Map([['manifest', join(root, 'plugin.schema.json')]]);
  for (const file of await readdir(join(root, 'schemas'))) {
    if (file.endsWith('.schema.json')) sources.set(file.replace('.schema.json', ''), join(root, 'schemas', file));
  }
  await mkdir(join(root, 'schemas', 'types'), { recursive: true });
  for (const [name, path] of sources) {
    const schema = JSON.parse(await readFile(path, 'utf8')) as JSONSchema;
    const types = await compile(schema, name, { bannerComment: '', format: false, ignoreMinAndMaxItems: true });
    await writeFile(join(root, 'schemas', 'types', `${name}.d.ts`), types);
  }
}

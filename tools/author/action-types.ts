import { compile, type JSONSchema } from 'json-schema-to-typescript';
import type { Manifest } from '../../schemas/types/manifest.js';

export const TYPES_FILE = 'plugin.d.ts';

/** The text of plugin.d.ts: `Call`, a union over the actions, and `Settings`. */
export async function actionTypes({ actions = {}, settings = {} }: Manifest): Promise<string> {
  const options = {
    bannerComment: '',
    format: false,
    additionalProperties: false,
    ignoreMinAndMaxItems: true,
    $refOptions: { resolve: { external: false } },
  };
  const typeName = (action: string) =>
    `${action.replace(/(?:^|_+)(.?)/g, (_, letter: string) => letter.toUpperCase())}Args`;
  const declare = async (name: string, schema: object) =>
    (await compile({ type: 'object', ...structuredClone(schema), title: name } as JSONSchema, name, options)).trim();
  const argumentTypes = await Promise.all(
    Object.entries(actions).map(([action, { input = {} }]) => declare(typeName(action), input)),
  );
  const calls = Object.keys(actions).map((action) => `\n  | { action: '${action}'; args: ${typeName(action)} }`);
  const properties = Object.entries(settings).map(
    ([name, { type, description, enum: values }]) =>
      [
        name,
        { type, description, ...(values && { enum: values }), ...(type === 'array' && { items: { type: 'string' } }) },
      ] as const,
  );
  const required = Object.keys(settings).filter((name) => settings[name]?.default !== undefined);
  return [
    '// Generated from plugin.json by `gamehost pack`.',
    `export type Call =${calls.join('') || ' never'};`,
    await declare('Settings', { properties: Object.fromEntries(properties), required }),
    ...argumentTypes,
  ]
    .join('\n\n')
    .concat('\n');
}

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../../host/paths.ts';

/** Makes docs/reference.md from the manifest's schema and the pack API's types, so that the page cannot drift. */

interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  const?: unknown;
  oneOf?: Schema[];
  items?: Schema;
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
}

const TYPES: [title: string, file: string, names: string[]][] = [
  ['The hooks', 'index.ts', ['Pack', 'PackTypes', 'Async', 'Send', 'LaterFrame', 'Step', 'ControlOp']],
  ['What other hooks return', 'index.ts', ['Page', 'Review', 'Check', 'Screenshot', 'Launch']],
  ['The context, `ctx`', 'index.ts', ['Context', 'Link', 'OpenOptions', 'RequestOptions', 'HttpRequest', 'HttpReply']],
  [
    'Views and verdicts',
    'view.ts',
    ['View', 'Status', 'Section', 'Row', 'Call', 'Legal', 'DeclaredAction', 'MatchFacts', 'MatchResult', 'Verdict'],
  ],
  ['Pictures', 'picture.ts', ['Pictured', 'Picture', 'Drawing', 'ShapeTag', 'Tiles']],
  ['What `export` gets', 'replay.ts', ['PlayedMatch']],
  ['Folders and programs', 'machine.ts', ['Folder', 'FileEntry', 'ProgramSearch', 'FoundProgram', 'Platform']],
  ['What a flow script gets', 'player.ts', ['Script', 'Player', 'Observation', 'GameFault']],
];

const read = (...path: string[]) => readFileSync(join(PACKAGE_ROOT, ...path), 'utf8');
const manifest = JSON.parse(read('plugin.schema.json')) as Schema;

function resolved(schema: Schema): Schema {
  return { ...manifest.$defs?.[schema.$ref?.split('/').at(-1) ?? ''], ...schema };
}

function kindOf(given: Schema): string {
  const { type = 'any JSON', enum: values, const: only, oneOf, items } = resolved(given);
  if (values ?? only) return (values ?? [only]).map((value) => `\`${String(value)}\``).join(', ');
  if (oneOf) return oneOf.map(kindOf).join(', or ');
  return type === 'array' && items ? `list of ${kindOf(items)}` : [type].flat().join(' or ');
}

function rowsOf(given: Schema, prefix: string): string[] {
  const { properties = {}, additionalProperties: each, required = [], oneOf = [] } = resolved(given);
  const rows = Object.entries(properties).flatMap(([name, property]) => {
    const meaning = [required.includes(name) && 'Required.', resolved(property).description].filter(Boolean).join(' ');
    const row = `| \`${prefix}${name}\` | ${kindOf(property)} | ${meaning.replace(/[<|]/g, '\\$&')} |`;
    return name === '$schema' ? [] : [row, ...rowsOf(property, `${prefix}${name}.`)];
  });
  const named = typeof each === 'object' ? rowsOf(each, `${prefix}NAME.`) : [];
  return [...rows, ...named, ...oneOf.flatMap((choice) => rowsOf(choice, prefix))];
}

function declarationOf(file: string, name: string): string {
  const declaration = `(interface ${name}\\b[^]*?^}|type ${name}\\b[^]*?;$)`;
  const pattern = new RegExp(`^(/\\*\\*((?!\\*/)[^])*\\*/\n)?(export )?${declaration}`, 'm');
  const [found] = pattern.exec(read('core', 'pack', file)) ?? [];
  if (!found) throw new Error(`core/pack/${file} has no type ${name}.`);
  return found.replace(/^export /m, '');
}

export function referencePage(): string {
  const types = TYPES.map(
    ([title, file, names]) =>
      `## ${title}\n\n\`\`\`ts\n${names.map((name) => declarationOf(file, name)).join('\n\n')}\n\`\`\``,
  );
  const parts = [
    '# Every field of a pack',
    '<!-- Do not edit. `npx jiti tools/dev/build/reference.ts --write` makes this page. -->',
    'This page is made from `plugin.schema.json` and the types of `gamehost/pack`. [How a pack works](packs.md) says how the\n' +
      'parts fit together.',
    '## The manifest, `plugin.json`',
    ['| Field | Value | Meaning |', '|---|---|---|', ...rowsOf(manifest, '')].join('\n'),
    ...types,
  ];
  return `${parts.join('\n\n')}\n`;
}

if (process.argv.includes('--write')) writeFileSync(join(PACKAGE_ROOT, 'docs', 'reference.md'), referencePage());

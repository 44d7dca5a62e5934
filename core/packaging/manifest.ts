import validVersion from 'semver/functions/valid.js';
import validRange from 'semver/ranges/valid.js';
import manifestSchema from '../../plugin.schema.json' with { type: 'json' };
import type { Manifest } from '../../schemas/types/manifest.js';
import { messageOf } from '../protocol/errors.ts';
import { checker } from '../schema/checker.ts';
import { readDocument, type Document } from '../schema/documents.ts';
import { own } from '../util/json.ts';
import { didYouMean } from '../util/suggest.ts';
import { traitsOf } from './link-traits.ts';
import { MANIFEST_FILE, type PackFiles } from './lock.ts';
import { settingSpecs, settingValue } from './settings.ts';

const checkManifest = checker(manifestSchema);
const BUILT_IN_PLACEHOLDERS = ['node', 'packDir', 'cacheDir'];

/** A path from a manifest as the lock spells it. */
export function packPath(path: string): string {
  return path.replaceAll('\\', '/').replace(/^\.\/|\/$/g, '');
}

export function mainOf(manifest: Manifest): string {
  return packPath(manifest.main ?? 'index.ts');
}

/** The files directly in one of a pack's folders, by name without the ending. */
export function filesIn(
  files: PackFiles,
  folder: string,
  ending: string,
): Map<string, { path: string; bytes: Buffer }> {
  const prefix = `${packPath(folder)}/`;
  const inside = [...files].filter(
    ([path]) => path.startsWith(prefix) && path.endsWith(ending) && !path.includes('/', prefix.length),
  );
  return new Map(inside.map(([path, bytes]) => [path.slice(prefix.length, -ending.length), { path, bytes }]));
}

/** Each `{name}` in these texts that stands for nothing. */
export function undeclaredIn(manifest: Manifest, templates: string[]): string[] {
  const known = [...Object.keys(settingSpecs(manifest)), ...BUILT_IN_PLACEHOLDERS];
  const named = [...templates.join(' ').matchAll(/\{(\w+)\}/g)].map(([, name = '']) => name);
  return named.filter((name) => !known.includes(name));
}

/** Reads plugin.json, with every mistake that would stop the pack from loading. */
export function readManifest(files: PackFiles): Document<Manifest> {
  const bytes = files.get(MANIFEST_FILE);
  if (!bytes) {
    return {
      findings: [
        {
          file: MANIFEST_FILE,
          message: 'It is missing',
          fix: 'A pack is a folder with a plugin.json; gamehost new makes one.',
        },
      ],
      lineOf: () => 1,
      columnOf: () => 1,
    };
  }
  const document = readDocument<Manifest>(MANIFEST_FILE, bytes, checkManifest);
  const fitsSchema = document.findings.length === 0;
  for (const finding of document.findings) finding.fix ??= 'plugin.schema.json describes each field.';
  const report = (path: string[], message: string, fix: string) =>
    document.findings.push({
      file: MANIFEST_FILE,
      line: document.lineOf(path),
      message: `${path.join('.')} ${message}`,
      fix,
    });
  try {
    if (document.value) checkMeaning(document.value, files, report);
  } catch (error) {
    // A field of the wrong type has its finding already.
    if (fitsSchema) throw error;
  }
  return document;
}

type Report = (path: string[], message: string, fix: string) => void;

function checkStart({ start, actions = {} }: Manifest, report: Report): void {
  if (!start) return;
  const { action, seed } = start;
  const spec = own(actions, action);
  if (!spec || spec.kind === 'read')
    return report(
      ['start', 'action'],
      `names "${action}", which is not an action that changes the game.${didYouMean(action, Object.keys(actions))}`,
      'Name the action that begins a match anew.',
    );
  const names = Object.keys(spec.input?.properties ?? {});
  if (seed !== undefined && !names.includes(seed))
    report(
      ['start', 'seed'],
      `names "${seed}", which is not an argument of ${action}.${didYouMean(seed, names)}`,
      'Name the argument that takes the seed, or leave it out.',
    );
}

function checkMeaning(manifest: Manifest, files: PackFiles, report: Report): void {
  const range = (path: string[], value: string | undefined) => {
    if (value !== undefined && validRange(value) === null)
      report(path, `is not a semver range: "${value}"`, 'Write one such as ">=1.2.0 <2.0.0", or "*".');
  };
  if (manifest.version !== undefined && !validVersion(manifest.version))
    report(['version'], `is not a semver version: "${manifest.version}"`, 'Write one such as "1.0.0".');
  range(['host'], manifest.host);
  range(['game', 'versions'], manifest.game?.versions);
  for (const [name, wanted] of Object.entries(manifest.packages ?? {})) range(['packages', name], wanted);
  const main = mainOf(manifest);
  if (!files.has(main))
    report(
      ['main'],
      `names ${main}, which is not in the pack.${didYouMean(main, [...files.keys()])}`,
      'Name the file that exports the pack.',
    );

  checkStart(manifest, report);

  const settings = settingSpecs(manifest);
  for (const [name, spec] of Object.entries(manifest.settings ?? {})) {
    try {
      if (spec.default !== undefined) settingValue('It', spec, spec.default);
    } catch (error) {
      report(['settings', name, 'default'], `does not fit. ${messageOf(error)}`, 'Correct the default or the type.');
    }
  }
  for (const [name, { setting, modSetting, userData, userConfig }] of Object.entries(
    manifest.permissions?.files ?? {},
  )) {
    const path = ['permissions', 'files', name];
    if (setting !== undefined && own(settings, setting)?.type !== 'string')
      report(
        path,
        `uses "${setting}", which is not a setting of the type string.${didYouMean(setting, Object.keys(settings))}`,
        'Add it to settings.',
      );
    if (modSetting && !manifest.mod) report(path, 'has a modSetting, but the pack has no mod', 'Add "mod".');
    if (!(setting ?? modSetting ?? userData ?? userConfig))
      report(path, 'has no place', 'Add setting, modSetting, userData or userConfig.');
  }
  for (const [name, link] of Object.entries(manifest.links ?? {})) {
    const templates = [link.address ?? '', ...(link.command ?? []), ...Object.values(link.env ?? {})];
    const origins = link.origins && !own(settings, link.origins) ? [link.origins] : [];
    for (const setting of [...undeclaredIn(manifest, templates), ...origins]) {
      report(
        ['links', name],
        `uses the setting "${setting}", which is not declared.${didYouMean(setting, Object.keys(settings))}`,
        'Add it to settings.',
      );
    }
    if (link.type === 'worker' && !files.has(packPath(link.main ?? '')))
      report(['links', name], 'has no main that is a file of the pack', 'Add "main": the module that the worker runs.');
    const { framing } = link;
    if ((framing?.type === 'delimiter' || framing?.type === 'prompt') && framing[framing.type] === undefined)
      report(
        ['links', name, 'framing'],
        `has no ${framing.type}`,
        `Add "${framing.type}": the text that ends a frame.`,
      );
    if (framing?.type === 'prompt' && link.encoding === undefined)
      report(['links', name], 'is framed by a prompt, but has no encoding', 'Add "encoding": "text", or "json".');
    if (link.charset !== undefined && link.encoding !== 'text')
      report(['links', name], 'has a charset, which only text has', 'Add "encoding": "text", or remove "charset".');
    if (traitsOf(link).listens && !link.address)
      report(['links', name], 'has no address', 'Add one such as "127.0.0.1:{port}".');
  }
}

import { mkdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { isLitter, MANIFEST_FILE } from '../../core/packaging/lock.ts';
import { PACK_API_VERSION } from '../../core/packaging/versions.ts';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { parseDocument } from '../../core/schema/documents.ts';
import type { JsonObject } from '../../core/util/json.ts';
import { readFolder } from '../../host/packs/folder.ts';
import { bundledFolders } from '../../host/packs/pack-folders.ts';
import { PACKAGE_ROOT } from '../../host/paths.ts';
import { namesIn, writeUserFile } from '../../host/storage/files.ts';
import manifestSchema from '../../plugin.schema.json' with { type: 'json' };
import { done, type Result } from '../cli/commands/command.ts';
import { LINKED_SCHEMA, writeEditorFiles } from './editor.ts';
import { GIT_ATTRIBUTES, keepingLineEndings } from './git-attributes.ts';
import { TEMPLATES, type TemplateName } from './templates.ts';

const ID = new RegExp(manifestSchema.properties.id.pattern);
const FALLBACK_ID = 'mygame';
/** npm leaves a .gitignore out of a package. */
const STORED_AS: Record<string, string> = { gitignore: '.gitignore' };

/** `My Game 2` gives `mygame2`. A bundled pack's id is avoided, since the new pack would hide it. */
function idFor(dir: string): string {
  const letters = basename(resolve(dir)).normalize('NFKD').toLowerCase();
  const id = letters.replace(/^[^a-z]+|[^a-z0-9]/g, '').slice(0, 20) || FALLBACK_ID;
  return bundledFolders().has(id) ? `my${id}` : id;
}

/** A template is the common folder, overlaid with its own. Their manifests are merged. */
function templateFiles(template: TemplateName, id: string): Map<string, Buffer | string> {
  const files = new Map<string, Buffer | string>();
  const manifest = { $schema: LINKED_SCHEMA, id, version: '0.1.0', host: `^${PACK_API_VERSION}` };
  for (const layer of ['common', ...TEMPLATES[template].layers]) {
    for (const [path, bytes] of readFolder(join(PACKAGE_ROOT, 'tools', 'assets', 'templates', layer)).files) {
      if (path === MANIFEST_FILE) Object.assign(manifest, parseDocument<JsonObject>(path, bytes));
      else files.set(STORED_AS[path] ?? path, bytes);
    }
  }
  const chosen = TEMPLATES[template];
  if ('leavesOut' in chosen) for (const path of chosen.leavesOut) files.delete(path);
  files.set(MANIFEST_FILE, `${JSON.stringify(manifest, null, 2)}\n`);
  // Without `dependencies`, `npm init` would list the link to gamehost as one.
  const packageFile = { name: id, private: true, type: 'module', scripts: { test: 'node --test' }, dependencies: {} };
  files.set('package.json', `${JSON.stringify(packageFile, null, 2)}\n`);
  return files.set(GIT_ATTRIBUTES, keepingLineEndings(undefined));
}

export async function newPack(dir: string, template: TemplateName, id = idFor(dir)): Promise<Result> {
  if (!ID.test(id))
    throw fault(
      'USAGE',
      `An id is a small letter and up to 19 more small letters or digits, not ${JSON.stringify(id)}.`,
    );
  const [occupant] = namesIn(dir).filter((name) => !isLitter(name));
  if (occupant) throw fault('BAD_FILE', `${dir} already holds ${occupant}. Name a new or empty folder.`);
  try {
    mkdirSync(dir, { recursive: true });
  } catch (error) {
    throw fault('BAD_FILE', `${dir} cannot be made a folder: ${messageOf(error)}`);
  }
  const files = templateFiles(template, id);
  for (const [path, content] of files) writeUserFile(join(dir, path), content, { existing: 'refuse' });
  await writeEditorFiles(dir, parseDocument(MANIFEST_FILE, Buffer.from(files.get(MANIFEST_FILE) ?? '')));
  const shown = /[^\w./\\:-]/.test(dir) ? `"${dir}"` : dir;
  const next = [
    `gamehost dev ${shown}    run it, and reload on save`,
    `gamehost test ${shown}   play it at random, and run its flows`,
    `gamehost pack ${shown}   check and lock it`,
    `gamehost add ${shown}    install it`,
  ];
  const made = done(`Made the pack ${id} in ${dir}, from the ${template} template.`, {
    id,
    template,
    dir: resolve(dir),
  });
  return { ...made, text: [`${made.text} Next:`, ...next].join('\n  ') };
}

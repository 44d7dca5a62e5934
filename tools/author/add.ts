import { differences, differencesText } from '../../core/packaging/lock.ts';
import { asGameError, fault } from '../../core/protocol/errors.ts';
import { findingText } from '../../core/schema/documents.ts';
import { printable } from '../../core/util/text.ts';
import { listPack, scanPackFolders } from '../../host/packs/catalogue.ts';
import { compilePack } from '../../host/packs/compile.ts';
import { verifyFolder, type LockedPack } from '../../host/packs/folder.ts';
import { hasNode } from '../../host/packs/node-need.ts';
import { asPinned, pinIfSound, readPin } from '../../host/packs/pins.ts';
import { needsConsent, shownRights } from '../../host/packs/shown-rights.ts';
import { loadFromStore } from '../../host/packs/store.ts';
import { confirm, done, type Flags, type Result } from '../cli/commands/command.ts';
import { install } from './install.ts';
import { reachOf, summaryText } from './reach.ts';
import { fetchSource } from './sources.ts';

export interface AddFlags extends Flags {
  sha256?: string;
  path?: string;
  rollback?: boolean;
  dryRun?: boolean;
}

function versionBefore(home: string, id: string): LockedPack {
  const previous = scanPackFolders(home).home.has(id) ? readPin(home, id).previous : undefined;
  if (!previous) throw fault('USAGE', `This home has no earlier version of an installed pack ${JSON.stringify(id)}.`);
  return loadFromStore(home, previous);
}

async function offeredPack(home: string, source: string, flags: AddFlags): Promise<LockedPack> {
  const expected = flags.sha256?.trim().toLowerCase();
  if (expected !== undefined && !/^[0-9a-f]{64}$/.test(expected))
    throw fault('USAGE', '--sha256 takes the 64 digits that gamehost pack prints.');
  const fetched = flags.rollback ? undefined : await fetchSource(source, flags.path);
  let pack: LockedPack;
  try {
    pack = fetched ? verifyFolder(fetched) : versionBefore(home, source);
  } catch (error) {
    throw Object.assign(asGameError(error), {
      message: printable(`Nothing was installed. ${asGameError(error).message}`),
    });
  }
  if (expected !== undefined && expected !== pack.hash && expected !== fetched?.fileHash)
    throw fault(
      'LOCK_MISMATCH',
      `Nothing was installed. You expected the sha256 ${expected}, but the pack has ${pack.hash}.`,
    );
  return pack;
}

export async function addPack(home: string, source: string, flags: AddFlags): Promise<Result> {
  const offered = await offeredPack(home, source, flags);
  const pin = pinIfSound(home, offered.manifest.id);
  const pack = asPinned(offered, pin);
  const { files, manifest, hash } = pack;
  const { id, version } = manifest;
  const { findings, imports } = await compilePack(files, manifest, home, hasNode(pack));
  if (findings.length > 0)
    throw fault('BAD_PACK', printable(`Nothing was installed. ${findings.slice(0, 5).map(findingText).join(' ')}`));

  const present = listPack(home, id, scanPackFolders(home), true);
  const serving = present?.pack;
  const reach = reachOf(pack, imports);
  const rights = shownRights(pack, serving);
  const fields = { id, version, hash, reach, rights, replaces: serving?.manifest.version };
  if (serving?.hash === hash && !present?.problem) return done(`${id} ${version} is installed already.`, fields);
  const replaced = serving && `${present.origin === 'bundled' ? 'the bundled ' : ''}${id} ${serving.manifest.version}`;
  const changes = serving && printable(differencesText(differences(serving.lock, files)));
  const summary = summaryText(pack, reach, rights) + (changes ? `\nIt replaces ${replaced}. Changes: ${changes}` : '');
  if (flags.dryRun) return done(`${summary}\nNothing was installed.`, fields);

  // As with a folder dropped into the home, a new pack needs no further consent unless it asks for more than the default.
  const asks =
    !flags.yes && (process.stdin.isTTY || present !== undefined || (needsConsent(pack) && pin?.approved !== hash));
  if (asks) await confirm(`${summary}\nInstall it?`, flags);
  const notes = await install(home, pack);
  const wayBack = present?.origin === 'home' && changes ? [`To go back: gamehost add --rollback ${id}`] : [];
  return done([...(asks ? [] : [summary]), `Installed ${id} ${version}.`, ...notes, ...wayBack].join('\n'), fields);
}

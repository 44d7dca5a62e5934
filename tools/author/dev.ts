import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { differences, LOCK_FILE, lockOf, MANIFEST_FILE } from '../../core/packaging/lock.ts';
import { asGameError, fault, messageOf } from '../../core/protocol/errors.ts';
import { findingText } from '../../core/schema/documents.ts';
import { canonical } from '../../core/util/json.ts';
import { jsonText, printable } from '../../core/util/text.ts';
import { Mutex } from '../../core/util/time.ts';
import type { NewsItem } from '../../host/operations/dev/news.ts';
import { holdCompiler } from '../../host/packs/compile.ts';
import { watchFolders } from '../../host/packs/watcher.ts';
import { done, type Result } from '../cli/commands/command.ts';
import type { Channel } from '../client/channel.ts';
import { withEachHost } from '../client/each-host.ts';
import { TYPES_FILE } from './action-types.ts';
import { checkContent } from './check.ts';
import { codeFrame, newsText, withCodeFrame } from './dev-text.ts';
import { writeEditorFiles } from './editor.ts';
import { lend, type Draft } from './lend.ts';

export interface DevOptions {
  json?: boolean;
  wire: 'all' | 'short' | 'actions' | 'none';
}

/** Generated files never change what runs. */
const NO_CAUSE_TO_RELOAD = [TYPES_FILE, LOCK_FILE];

function say({ json }: DevOptions, kind: string, text: string, fields: object = {}): void {
  process.stdout.write(`${json ? jsonText({ kind, ...fields, text }) : printable(text)}\n`);
}

/** Lends a folder to the home's host, again after each save, and prints what happens at its seats. */
class Dev {
  readonly #dir: string;
  readonly #options: DevOptions;
  readonly #channel: Channel;
  readonly #reloads = new Mutex();
  #lent?: Draft;
  #isCurrent = false;
  #typesOf?: string;
  #ended = false;

  constructor(dir: string, channel: Channel, options: DevOptions) {
    this.#dir = dir;
    this.#channel = channel;
    this.#options = options;
  }

  reload(): Promise<void> {
    return this.#reloads.run(async () => {
      if (!this.#ended) await this.#load();
    });
  }

  async end(hostIsThere: boolean): Promise<void> {
    this.#ended = true;
    await this.#reloads.run(async () => {
      if (hostIsThere && this.#lent) await this.#channel.call('unlend', { game: this.#lent.manifest.id });
    });
  }

  async #load(): Promise<void> {
    const startedAt = performance.now();
    const { manifest, files, findings } = await checkContent(this.#dir);
    const before = this.#lent;
    const meanwhile = before ? 'The version before goes on.' : 'It starts once this is corrected.';
    if (!manifest || findings.length > 0) {
      this.#isCurrent = false;
      const lines = findings.flatMap((finding) => [
        findingText(finding),
        ...codeFrame(files, finding.file, finding.line),
      ]);
      return say(this.#options, 'findings', [...lines, meanwhile].join('\n'), { findings });
    }
    const changed = differences(lockOf(before?.files ?? new Map()), files).map(({ file }) => file);
    if (this.#isCurrent && changed.every((file) => NO_CAUSE_TO_RELOAD.includes(file))) return;
    const { id } = manifest;
    const isNew = before?.manifest.id !== id;
    if (before && isNew) await this.#channel.call('unlend', { game: before.manifest.id });
    const draft = { dir: this.#dir, files, manifest };
    const { body } = await lend(this.#channel, draft, true);
    if (body.code === 'USAGE') throw fault('USAGE', `Another gamehost dev is running ${id} in this home.`);
    this.#lent = draft;
    this.#isCurrent = body.ok;
    // It fails only when the host has gone.
    if (isNew) this.#follow(id).catch(() => {});
    const ms = Math.round(performance.now() - startedAt);
    if (!body.ok) say(this.#options, 'problem', `error: ${withCodeFrame(files, body.message ?? '')}\n${meanwhile}`);
    else if (isNew) say(this.#options, 'loaded', readyText(draft), { id, ms });
    else
      say(this.#options, 'loaded', `Reloaded in ${ms} ms: ${changed.join(', ') || 'as it was'}`, { id, ms, changed });
    await this.#writeTypes(draft);
  }

  async #writeTypes({ dir, manifest }: Draft): Promise<void> {
    const source = canonical([manifest.actions, manifest.settings]);
    if (source !== this.#typesOf) await writeEditorFiles(dir, manifest);
    this.#typesOf = source;
  }

  async #follow(id: string): Promise<void> {
    const { wire } = this.#options;
    const isWanted = (item: NewsItem) => item.kind !== 'frame' || (wire === 'actions' ? item.action : wire !== 'none');
    while (!this.#ended && this.#lent?.manifest.id === id) {
      const { body } = await this.#channel.call('news', { game: id });
      if (!body.ok) return;
      for (const item of (body.items as NewsItem[]).filter(isWanted))
        say(this.#options, item.kind, newsText(item, this.#lent.files, wire === 'all'), item);
    }
  }
}

function readyText({ manifest: { id, launch } }: Draft): string {
  const start = launch ? `Start its game with: gamehost launch ${id}\n` : '';
  return `${id} is ready, and reloads when you save.\n${start}Play it from a connected agent, or another terminal: gamehost observe ${id}`;
}

export async function dev(named: string, home: string, options: DevOptions): Promise<Result> {
  if (!existsSync(join(named, MANIFEST_FILE)))
    throw fault('BAD_FILE', `${named} has no ${MANIFEST_FILE}; gamehost new makes a pack.`);
  const dir = realpathSync(named);
  say(
    options,
    'notice',
    `Running the UNLOCKED code in ${dir} with all that it asks for, until this command ends (Ctrl-C).`,
  );
  const interrupted = new Promise<true>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => resolve(true));
  });
  const failed = (error: unknown) => say(options, 'problem', `error: ${messageOf(error)}`);
  let hosts = 0;
  const lendTo = async (channel: Channel, closed: Promise<void>) => {
    if (hosts++ > 0) say(options, 'notice', 'The host was replaced.');
    const session = new Dev(dir, channel, options);
    const watcher = watchFolders([dir], () => void session.reload().catch(failed), failed);
    let hostIsThere = true;
    try {
      await watcher.ready;
      await session.reload();
      hostIsThere = await Promise.race([interrupted, closed.then(() => false)]);
      return hostIsThere || undefined;
    } catch (error) {
      throw asGameError(error, 'BAD_PACK');
    } finally {
      await watcher.close();
      await session.end(hostIsThere);
    }
  };
  const releaseCompiler = holdCompiler();
  const wasInterrupted = await withEachHost(home, { door: 'shell' }, lendTo).finally(releaseCompiler);
  return done(`${wasInterrupted ? '' : 'The host has stopped. '}The unlocked code no longer runs.`);
}

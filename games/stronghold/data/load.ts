import { steadyNow, type Folder } from 'gamehost/pack';
import { cacheFolder, cacheOf, isHash, publish } from '../cache.ts';
import { getJson, healthOf } from '../connection/site.ts';
import type { Ctx } from '../state.ts';
import { isRecord } from '../wire.ts';
import { causeOf } from '../words.ts';
import { DATA_FILES, gameDataOf, NO_DATA, type DataFiles, type GameData } from './records.ts';

type Reader = (name: string) => Promise<Record<string, unknown> | undefined>;

const FIRST_LOAD_PATIENCE_MS = 10_000;
const RETRY_MS = 20_000;

interface Holding {
  content?: string;
  data: GameData;
  /** Absent while a load is under way. */
  loadedAt?: number;
}

/** Megabytes, so they stay out of `live` and of the state. After a reload they come from the cache. */
let held: Holding | undefined;

export function heldData(): GameData {
  return held?.data ?? NO_DATA;
}

/** Never fails and never waits long: the match goes on without data, which is tried again now and then. */
export async function loadData(ctx: Ctx): Promise<GameData> {
  const content = ctx.live.playerId ? ctx.live.content : await contentWithoutSeat(ctx);
  if (!held || held.content !== content) {
    const first: Holding = (held = { content, data: NO_DATA });
    void fill(ctx, first);
    await ctx.until(() => first.loadedAt, FIRST_LOAD_PATIENCE_MS);
  } else if (held.data.problem && held.loadedAt && steadyNow() - held.loadedAt > RETRY_MS) void fill(ctx, held);
  return heldData();
}

async function fill(ctx: Ctx, holding: Holding): Promise<void> {
  delete holding.loadedAt;
  holding.data = await dataFiles(ctx, holding.content)
    .then(({ files, problem }) => gameDataOf(files, problem))
    .catch((error: unknown) => gameDataOf({}, causeOf(error)));
  holding.loadedAt = steadyNow();
  ctx.report('change');
}

async function contentWithoutSeat(ctx: Ctx): Promise<string | undefined> {
  const health = await healthOf(ctx).catch(() => undefined);
  return health ? health.content?.vanilla : ctx.saved.content;
}

/** From the owner's folder, else the cache, else the server. */
export async function dataFiles(
  ctx: Ctx,
  content: string | undefined,
): Promise<{ files: DataFiles; problem?: string }> {
  if (ctx.settings.data_dir) return readAll(fromFolder(ctx.folder('data'), '.'));
  const cache = cacheOf(ctx);
  const folder = isHash(content) && !ctx.diagnosing ? cacheFolder(ctx, 'data', content) : undefined;
  if (folder && (await cache.stat(folder).catch(() => undefined))) {
    const cached = await readAll(fromFolder(cache, folder));
    if (!cached.problem) return cached;
    await cache.remove(folder).catch(() => {});
  }
  const fetched = await readAll((name) => getJson(ctx, `data/${name}.json`));
  if (folder && !fetched.problem) {
    const texts = Object.entries(fetched.files).map(([name, file]) => [`${name}.json`, JSON.stringify(file)] as const);
    // A cache that cannot be written costs only the next download.
    await publish(cache, folder, new Map(texts)).catch(() => {});
  }
  return fetched;
}

function fromFolder(root: Folder, folder: string): Reader {
  return async (name) => {
    const file: unknown = JSON.parse((await root.readText(`${folder}/${name}.json`)) ?? 'null');
    return isRecord(file) ? file : undefined;
  };
}

async function readAll(read: Reader): Promise<{ files: DataFiles; problem?: string }> {
  const files: DataFiles = {};
  let cause = 'not found';
  await Promise.all(
    DATA_FILES.map(async (name) => {
      files[name] = await read(name).catch((error: unknown) => void (cause = causeOf(error)));
    }),
  );
  files.emotes ??= {};
  const missing = DATA_FILES.filter((name) => !files[name]);
  return { files, problem: missing.length > 0 ? `${missing.join(', ')} could not be read (${cause})` : undefined };
}

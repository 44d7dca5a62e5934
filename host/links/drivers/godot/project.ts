import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { appendFile, mkdir, readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { GameError } from '../../../../core/protocol/errors.ts';
import { BUILD } from '../../../../core/protocol/wire.ts';
import { quote } from '../../../../core/util/text.ts';
import { PACKAGE_ROOT } from '../../../paths.ts';
import { renamePatiently } from '../../../storage/files.ts';
import { howItEnded } from '../../process-exit.ts';
import { listFiles, mirror, removeFolder, type Listing } from './file-trees.ts';
import type { Godot } from './program.ts';
import { holdsScripts, inputsUsed, scriptsIn, steadier, type InputsUsed } from './scripts.ts';

export const BRIDGE_FOLDER = 'gamehost_bridge';
const BRIDGE_SOURCE = join(PACKAGE_ROOT, 'host', 'links', 'drivers', 'godot', 'bridge');
const INPUTS_FILE = `${BRIDGE_FOLDER}/inputs.json`;
const PROJECT_FILE = 'project.godot';
const LFS_POINTER_BYTES = 200;
const IMPORT_MS = 15 * 60_000;
/** Another seat may be about to copy from an import that is no longer the newest. */
const OLD_IMPORT_MS = 60_000;
/** Godot imports none of these, so a log or a report that is written into the project costs no new import. */
const PLAIN_DATA = /\.(json|jsonl|log|out|txt|md|xml|html)$/i;
const OVERRIDES = `
[application]
run/max_fps=0
run/low_processor_mode=false
run/frame_delay_msec=0
run/flush_stdout_on_print=true
boot_splash/minimum_display_time=0
[debug]
gdscript/warnings/enable=false
file_logging/enable_file_logging.pc=false
[display]
window/size/mode=0
window/size/no_focus=true
window/size/always_on_top=false
window/subwindows/embed_subwindows=true
window/vsync/vsync_mode=0
window/energy_saving/keep_screen_on=false
[navigation]
world/map_use_async_iterations=false
world/region_use_async_iterations=false
avoidance/thread_model/avoidance_use_multiple_threads=false
[physics]
2d/run_on_separate_thread=false
3d/run_on_separate_thread=false
`;

/** A project as it is now, imported and with the bridge. */
export interface Imported {
  /** The same for as long as Godot would read the same at its start. */
  edition: string;
  files: Listing;
  inputs: InputsUsed;
}

/** The folder that holds project.godot. */
export async function projectFolder(project: string | undefined): Promise<string> {
  if (!project)
    throw noProject(`No project is named. Give the folder that holds ${PROJECT_FILE} in the setting project.`);
  if (!isAbsolute(project)) throw noProject(`The setting project names ${quote(project)}, which is not a full path.`);
  const folder = basename(project) === PROJECT_FILE ? dirname(project) : project;
  if (existsSync(join(folder, PROJECT_FILE))) return folder;
  if (!existsSync(project)) throw noProject(`The setting project names ${project}, where there is nothing.`);
  const inside = (await readdir(folder).catch(() => [])).find((name) => existsSync(join(folder, name, PROJECT_FILE)));
  const hint = inside ? `There is one in ${join(folder, inside)}.` : 'An exported game cannot be played.';
  throw noProject(`The setting project names ${project}, which holds no ${PROJECT_FILE}. ${hint}`);
}

/** The user's project, which is only ever read. Each edition of it is imported once, into a folder of `cache`. */
export class Project {
  readonly #folder: string;
  readonly #godot: Godot;
  readonly #imports: string;
  readonly #scratch: string;
  #last?: Imported;

  constructor(folder: string, godot: Godot, cache: string, scratch: string) {
    this.#folder = folder;
    this.#godot = godot;
    this.#imports = join(cache, digest(folder));
    this.#scratch = scratch;
  }

  async imported(): Promise<Imported> {
    const sources = await listFiles(this.#folder, isLeftOut);
    const stamps = [...sources].flatMap(([path, { bytes, modifiedMs }]) =>
      PLAIN_DATA.test(path) ? [] : `${path} ${bytes} ${modifiedMs}`,
    );
    const edition = digest([this.#godot.version, (await bridge()).digest, ...stamps.sort()].join('\n'));
    const kept = join(this.#imports, edition);
    if (!existsSync(kept)) await this.#import(sources, kept);
    await utimes(kept, new Date(), new Date());
    if (this.#last?.edition !== edition) {
      const inputs = JSON.parse(await readFile(join(kept, INPUTS_FILE), 'utf8')) as InputsUsed;
      const files = [...(await listFiles(kept))].filter(([path]) => !PLAIN_DATA.test(path) || path.startsWith('.'));
      this.#last = { edition, inputs, files: new Map(files) };
    }
    const data = [...sources].filter(([path]) => PLAIN_DATA.test(path));
    return { ...this.#last, files: new Map([...this.#last.files, ...data]) };
  }

  async #import(sources: Listing, kept: string): Promise<void> {
    await this.#refuseIfUnfit(sources);
    const draft = join(this.#scratch, 'import');
    const earlier = await this.#earlierImports();
    await mirror(new Map([...(await importedAssets(earlier[0]?.path ?? this.#folder)), ...sources]), draft);
    await addBridge(draft, sources);
    const run = () =>
      this.#godot.run(['--headless', '--path', draft, '--import'], join(this.#scratch, 'editor'), IMPORT_MS);
    // An editor plugin can crash the editor as it closes, or before the assets that it needs are imported.
    const first = await run();
    const exit = first.code === 0 || first.signal === 'SIGKILL' ? first : await run();
    if (exit.signal === 'SIGKILL' || !existsSync(join(draft, '.godot', 'global_script_class_cache.cfg')))
      throw noProject(`Godot ${howItEnded(exit)} while it imported ${this.#folder}: ${exit.stderr.slice(-600).trim()}`);
    await appendFile(join(draft, 'override.cfg'), OVERRIDES);
    await rm(join(draft, '.godot', 'editor'), { recursive: true, force: true });
    await mkdir(this.#imports, { recursive: true });
    try {
      renamePatiently(draft, kept);
    } catch (error) {
      // Another seat may have imported the same edition meanwhile.
      if (!existsSync(kept)) throw error;
    }
    for (const { path, usedAt } of earlier) if (Date.now() - usedAt > OLD_IMPORT_MS) await removeFolder(path);
  }

  /** The last used first. */
  async #earlierImports(): Promise<{ path: string; usedAt: number }[]> {
    const paths = (await readdir(this.#imports).catch(() => [])).map((name) => join(this.#imports, name));
    const found = await Promise.all(paths.map(async (path) => ({ path, usedAt: (await stat(path)).mtimeMs })));
    return found.sort((a, b) => b.usedAt - a.usedAt);
  }

  async #refuseIfUnfit(sources: Listing): Promise<void> {
    const settings = await readFile(join(this.#folder, PROJECT_FILE), 'utf8');
    if (/^config_version\s*=\s*[1-4]\b/m.test(settings))
      throw noProject(`${this.#folder} is a project of Godot 3 or older. Convert it in Godot 4's project manager.`);
    if (/^run\/main_loop_type\s*=\s*"(?!SceneTree")/m.test(settings))
      throw noProject(`${this.#folder} has a main loop of its own, and gamehost needs that place.`);
    for (const [path, { from, bytes }] of sources)
      if (
        bytes < LFS_POINTER_BYTES &&
        sources.has(`${path}.import`) &&
        /^version \S+git-lfs/.test(await readFile(from, 'utf8'))
      )
        throw noProject(`${from} is only a Git LFS pointer. Run git lfs pull in the project.`);
    const isDotNet = [...sources.keys()].some((path) => /^[^/]+\.csproj$/.test(path)) && /"C#"/.test(settings);
    if (isDotNet && !this.#godot.version.includes('.NET'))
      throw noProject(
        `${this.#folder} uses C#, which ${this.#godot.path} cannot run. Name Godot's .NET build in the setting program.`,
      );
  }
}

/** Godot ignores hidden folders. A gamehost home inside the project would be copied into itself. */
function isLeftOut(name: string, path: string): boolean {
  return name.startsWith('.')
    ? name !== '.gdignore'
    : name === 'node_modules' || (!name.includes('.') && existsSync(join(path, 'host.lock')));
}

/** What an earlier import made. Godot checks each against its source, and so does only what is new. */
async function importedAssets(project: string): Promise<Listing> {
  const made = await listFiles(join(project, '.godot'), (name) =>
    ['editor', 'shader_cache', 'exported'].includes(name),
  ).catch((): Listing => new Map());
  const kept = [...made].filter(([path]) => /^(imported|mono)\//.test(path));
  return new Map(kept.map(([path, file]) => [`.godot/${path}`, file]));
}

async function addBridge(draft: string, sources: Listing): Promise<void> {
  const texts = new Map<string, string>();
  for (const [path, { from }] of sources) if (holdsScripts(path)) texts.set(path, await readFile(from, 'utf8'));
  const scripts = [...texts].map(([path, text]) => ({ path, text: scriptsIn(path, text) }));
  const steady = steadier(scripts.map(({ text }) => text).join('\n'));
  for (const [path, text] of texts) {
    const steadied = steady(path, text);
    if (steadied !== text) await writeFile(join(draft, path), steadied);
  }
  await mirror((await bridge()).files, join(draft, BRIDGE_FOLDER));
  const own = scripts.flatMap(({ path, text }) => (path.startsWith('addons/') ? [] : text));
  await writeFile(join(draft, INPUTS_FILE), JSON.stringify(inputsUsed(own.join('\n'))));
}

let bridgeFiles: Promise<{ files: Listing; digest: string }> | undefined;

function bridge() {
  return (bridgeFiles ??= listFiles(BRIDGE_SOURCE).then(async (files) => {
    const texts = await Promise.all([...files.values()].map(({ from }) => readFile(from, 'utf8')));
    return { files, digest: digest([BUILD.version, ...texts.sort()].join()) };
  }));
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

function noProject(message: string): GameError {
  return new GameError('NO_PROJECT', message);
}

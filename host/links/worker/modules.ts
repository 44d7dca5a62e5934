import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { SourceTextModule, type Context, type Module } from 'node:vm';
import { isInside } from '../../machine/names.ts';

const IN_FOLDER = 'folder:';

/** A worker's ES modules. The pack's may import `folder:PATH`; each other import stays in its importer's folder. */
export class Modules {
  readonly #context: Context;
  readonly #folder: string;
  readonly #loaded = new Map<string, Module>();
  readonly #roots = new Map<Module, string>();
  /** Two graphs that share a module cannot be linked at once. */
  #linking: Promise<unknown> = Promise.resolve();

  constructor(context: Context, folder: string) {
    this.#context = context;
    this.#folder = folder;
  }

  async run(root: string, path: string): Promise<Module> {
    return this.#evaluated(this.#at(root, join(root, path), path));
  }

  async #evaluated(module: Module): Promise<Module> {
    const link = () =>
      module.status === 'unlinked' ? module.link((name, importer) => this.#imported(name, importer)) : undefined;
    await (this.#linking = this.#linking.then(link, link));
    await module.evaluate();
    return module;
  }

  #imported(name: string, importer: Module): Module {
    if (name.startsWith(IN_FOLDER))
      return this.#at(this.#folder, join(this.#folder, name.slice(IN_FOLDER.length)), name);
    if (!/^\.\.?\//.test(name)) throw new Error(`A worker is confined, and cannot import "${name}".`);
    const root = this.#roots.get(importer) as string;
    return this.#at(root, join(root, dirname(importer.identifier), name), name);
  }

  #at(root: string, path: string, name: string): Module {
    const known = this.#loaded.get(path);
    if (known) return known;
    const text = moduleText(root, path, name);
    const module: Module = new SourceTextModule(
      path.endsWith('.json') ? `export default JSON.parse(${JSON.stringify(text)});` : text,
      {
        context: this.#context,
        identifier: relative(root, path),
        importModuleDynamically: (wanted) => this.#evaluated(this.#imported(wanted, module)),
      },
    );
    this.#loaded.set(path, module);
    this.#roots.set(module, root);
    return module;
  }
}

export function moduleText(root: string, path: string, name: string): string {
  try {
    if (isInside(root, realpathSync(path))) return new TextDecoder().decode(readFileSync(path));
  } catch {
    // What is outside the folder reads as missing too.
  }
  throw Object.assign(new Error(`Cannot find module "${name}".`), { code: 'ERR_MODULE_NOT_FOUND' });
}

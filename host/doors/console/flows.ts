import { statSync } from 'node:fs';
import { join } from 'node:path';
import { availabilityOf } from '../../../core/flows/availability.ts';
import { factsOf } from '../../../core/observation/conditions.ts';
import { observationOf } from '../../../core/observation/render.ts';
import type { View } from '../../../core/pack/view.ts';
import type { Actions } from '../../../core/play/actions.ts';
import { homeFlowsDir, readFlowFiles, type FlowFiles } from '../../packs/flow-files.ts';
import type { StoredPack } from '../../packs/store.ts';
import { namesIn } from '../../storage/files.ts';
import { fieldsOf } from './forms.ts';
import type { FlowState } from './protocol.ts';

/** A pack's flows, judged on a view that is already there. Listing them through `flow` would read the game. */
export class FlowList {
  readonly #home: string;
  /** Opening flow files compiles schemas, which is too slow to do at each look of the page. */
  readonly #known = new WeakMap<StoredPack, { stamp: string; files: FlowFiles }>();

  constructor(home: string) {
    this.#home = home;
  }

  of(pack: StoredPack, view: View | undefined, actions: Actions): FlowState[] {
    const { library } = this.#files(pack);
    if (library.size === 0) return [];
    const facts = view && factsOf(observationOf(view, actions, [], Date.now()));
    const situation = { facts, actions, open: !view || view.actions !== undefined };
    return [...library.values()].map((flow) => {
      const { name, kind, description, depends, input } = flow;
      return { name, kind, description, depends, fields: fieldsOf(input), ...availabilityOf(library, flow, situation) };
    });
  }

  #files(pack: StoredPack): FlowFiles {
    const dir = homeFlowsDir(this.#home, pack.manifest.id);
    const changedAt = (file: string) => statSync(join(dir, file), { throwIfNoEntry: false })?.ctimeMs;
    const stamp = JSON.stringify(namesIn(dir).map((file) => [file, changedAt(file)]));
    const known = this.#known.get(pack);
    const files = known?.stamp === stamp ? known.files : readFlowFiles(this.#home, pack);
    this.#known.set(pack, { stamp, files });
    return files;
  }
}

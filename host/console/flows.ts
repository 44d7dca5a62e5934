import { statSync } from 'node:fs';
import { join } from 'node:path';
import { factsOf } from '../../core/conditions.ts';
import { availabilityOf } from '../../core/flows/availability.ts';
import type { Actions } from '../../core/actions.ts';
import { observationOf } from '../../core/observation/render.ts';
import type { View } from '../../core/view.ts';
import { namesIn } from '../files.ts';
import { homeFlowsDir, openShelf, type Shelf } from '../flows/shelf.ts';
import type { StoredPack } from '../packs/store.ts';
import { fieldsOf } from './forms.ts';
import type { FlowState } from './protocol.ts';

/** A pack's flows, judged on a view that is already there. Listing them through `flow` would read the game. */
export class FlowList {
  readonly #home: string;
  /** Opening a shelf compiles schemas, which is too slow to do at each look of the page. */
  readonly #shelves = new WeakMap<StoredPack, { stamp: string; shelf: Shelf }>();

  constructor(home: string) {
    this.#home = home;
  }

  of(pack: StoredPack, view: View | undefined, actions: Actions): FlowState[] {
    const { library } = this.#shelf(pack);
    if (library.size === 0) return [];
    const facts = view && factsOf(observationOf(view, actions, [], Date.now()));
    const situation = { facts, actions, open: !view || view.actions !== undefined };
    return [...library.values()].map((flow) => {
      const { name, kind, description, depends, input } = flow;
      return { name, kind, description, depends, fields: fieldsOf(input), ...availabilityOf(library, flow, situation) };
    });
  }

  #shelf(pack: StoredPack): Shelf {
    const dir = homeFlowsDir(this.#home, pack.manifest.id);
    const changedAt = (file: string) => statSync(join(dir, file), { throwIfNoEntry: false })?.ctimeMs;
    const stamp = JSON.stringify(namesIn(dir).map((file) => [file, changedAt(file)]));
    const known = this.#shelves.get(pack);
    const shelf = known?.stamp === stamp ? known.shelf : openShelf(this.#home, pack);
    this.#shelves.set(pack, { stamp, shelf });
    return shelf;
  }
}

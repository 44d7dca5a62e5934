import { statSync } from 'node:fs';
import { join } from 'node:path';
import { availabilityOf } from '../../../core/flows/availability.ts';
import { placeholdersIn } from '../../../core/flows/placeholders.ts';
import { factsOf } from '../../../core/observation/conditions.ts';
import { observationOf } from '../../../core/observation/render.ts';
import type { View } from '../../../core/pack/view.ts';
import type { Actions } from '../../../core/play/actions.ts';
import { endingOf, versionsOf, type FlowEndings, type FlowVersion } from '../../operations/flows/endings.ts';
import { homeFlowsDir, readFlowFiles, type FlowFiles } from '../../packs/flow-files.ts';
import type { StoredPack } from '../../packs/store.ts';
import { namesIn } from '../../storage/files.ts';
import { fieldsOf } from './forms.ts';
import type { SeatState } from './protocol.ts';

type KnownFlows = FlowFiles & { versions: Map<string, FlowVersion> };

/** A pack's flows, judged on a view that is already there. Listing them through `flow` would read the game. */
export class FlowList {
  readonly #home: string;
  /** Opening flow files compiles schemas, which is too slow to do at each look of the page. */
  readonly #known = new WeakMap<StoredPack, { stamp: string; files: KnownFlows }>();

  constructor(home: string) {
    this.#home = home;
  }

  of(
    pack: StoredPack,
    view: View | undefined,
    actions: Actions,
    endings: FlowEndings,
  ): Pick<SeatState, 'flows' | 'ignoredFlows' | 'lastRun'> {
    const { library, ignored, versions } = this.#files(pack);
    const facts = library.size > 0 ? view && factsOf(observationOf(view, actions, [], Date.now())) : undefined;
    const situation = { facts, actions, open: !view || view.actions !== undefined };
    const flows = [...library.values()].map((flow) => {
      const { name, kind, description, depends, input, requires } = flow;
      const version = versions.get(name);
      return {
        name,
        kind,
        description,
        depends,
        fields: fieldsOf(input),
        restsOnArguments: requires.some((claim) => placeholdersIn(claim.assert).length > 0),
        last: version && endingOf(endings, name, version),
        ...availabilityOf(library, flow, situation),
      };
    });
    return { flows, ignoredFlows: ignored, lastRun: endings.lastRun };
  }

  #files(pack: StoredPack): KnownFlows {
    const dir = homeFlowsDir(this.#home, pack.manifest.id);
    const changedAt = (file: string) => statSync(join(dir, file), { throwIfNoEntry: false })?.ctimeMs;
    const stamp = JSON.stringify(namesIn(dir).map((file) => [file, changedAt(file)]));
    const known = this.#known.get(pack);
    if (known?.stamp === stamp) return known.files;
    const read = readFlowFiles(this.#home, pack);
    const files = { ...read, versions: versionsOf(pack, read) };
    this.#known.set(pack, { stamp, files });
    return files;
  }
}

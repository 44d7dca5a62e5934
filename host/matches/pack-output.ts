import { checkVerdict, checkView } from '../../core/observation/check-view.ts';
import type { Verdict, View } from '../../core/pack/view.ts';
import { withChanges } from '../../core/util/json-changes.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { SentView } from '../runner/protocol.ts';
import { offeredWords, shownVerdict, shownView } from '../secrets/shown.ts';
import type { Redactor } from '../storage/redactor.ts';

/** A view as the pack gave it and as it may be shown, under the id that its runner knows it by. */
export interface KnownView {
  id: string;
  given: View;
  shown: View;
}

/** Checks the views and verdicts that a pack gives, and hides its secrets in them. */
export class PackOutput {
  readonly #seat: string;
  readonly #manifest: () => Manifest;
  readonly #redactor: Redactor;
  readonly #givenVerdicts = new WeakMap<Verdict, Verdict>();
  lastView?: KnownView;

  constructor(seat: string, manifest: () => Manifest, redactor: Redactor) {
    this.#seat = seat;
    this.#manifest = manifest;
    this.#redactor = redactor;
    redactor.offered = offeredWords(seat, manifest());
  }

  /** `known` is the view that the runner was told the host has. */
  view({ viewId: id, changes }: SentView, known: KnownView | undefined): View {
    const given = known?.id === id ? known.given : checkView(withChanges(known?.given, changes) as View, known?.given);
    this.#redactor.offered = offeredWords(this.#seat, this.#manifest(), given);
    this.lastView = { id, given, shown: shownView(given, this.#redactor) };
    return this.lastView.shown;
  }

  verdict(verdict: Verdict): Verdict {
    const checked = checkVerdict(verdict);
    const shown = shownVerdict(checked, this.#redactor);
    this.#givenVerdicts.set(shown, checked);
    return shown;
  }

  /** The pack's own verdict for one that was shown. */
  asGiven(verdict: Verdict): Verdict {
    return this.#givenVerdicts.get(verdict) ?? verdict;
  }
}

import type { Manifest } from '../../schemas/types/manifest.js';
import { Denial, KINDS } from '../play/denial.ts';
import { permits, type Attempt, type Permits } from '../play/permissions.ts';
import { fault, type GameError } from '../protocol/errors.ts';
import { own } from '../util/json.ts';
import { didYouMean } from '../util/suggest.ts';
import { shorten } from '../util/text.ts';
import type { Denials, KnownPacks, Written } from './denials.ts';

/** A piece of a denial that names no action of the manifest. */
interface Unmatched {
  piece: Denial;
  whole: Denial;
  where: Written['where'];
}

/** A seat's denials held against its pack. One that would deny nothing is refused as soon as that can be told. */
export class CheckedDenials {
  readonly denials: Denials;
  readonly unmatched: Unmatched[];
  readonly #id: string;
  readonly #actions: string[];
  readonly #doubtful: (Denials['doubtful'][number] & { denial: Denial })[];

  constructor({ id, actions = {} }: Manifest, denials: Denials, known: KnownPacks) {
    this.denials = denials;
    this.#id = id;
    this.#actions = Object.keys(actions);
    this.#doubtful = denials.doubtful.map((written) => ({ ...written, denial: new Denial(id, written.text) }));
    const names = this.#actions.map((action) => [action] as const);
    this.unmatched = denials.held.flatMap(({ text, where, isShared }) => {
      const whole = new Denial(id, text);
      const pieces = whole.unmatched(names).filter((piece) => !(isShared && namesActionOfAny(piece, known)));
      return pieces.map((piece) => ({ piece, whole, where }));
    });
  }

  /** What is wrong before the game has been read. Other names pass for now, since a game may declare them. */
  get mistake(): GameError | undefined {
    const nearMiss = this.unmatched.find(({ piece }) => !piece.isPattern && !piece.isWord && this.#hintFor(piece));
    return this.denials.mistakes[0] ?? (nearMiss && noAction(nearMiss, this.#hintFor(nearMiss.piece)));
  }

  permits(allow: readonly string[]): Permits {
    return permits(
      allow,
      this.denials.held.map(({ text }) => text),
      this.#id,
    );
  }

  /** Throws if a denial that does not cover this action may have been meant to. */
  refuseIfInDoubt({ action, kinds, atRunTime }: Attempt): void {
    const gameName = own(atRunTime, action)?.gameName;
    const stray = this.#doubtful.find(({ denial }) => kinds.some((kind) => denial.covers(action, kind, gameName)));
    if (stray)
      throw fault(
        'BAD_SETTING',
        `${stray.where()} covers ${action}, but is for ${JSON.stringify(shorten(stray.address, 80))}, which is no game. Name ${this.#id} there, or take it out.`,
      );
    for (const lost of this.unmatched) {
      const { piece, whole } = lost;
      if (!atRunTime) {
        // A pattern may be a precaution against actions to come.
        const near = this.#actions.find((name) => piece.nearlyNames(name));
        if (near) throw noAction(lost, ` Did you mean "${near}"?`);
        if (!piece.isPattern) throw noAction(lost, ` ${this.#id} has: ${shorten(this.#actions.join(', '), 600)}.`);
      } else if (!piece.isPattern && piece.nearlyNames(gameName ?? action)) {
        const declared = Object.entries(atRunTime).map(([name, spec]) => [name, spec.gameName] as const);
        if (whole.unmatched(declared).includes(piece)) throw noAction(lost, ` Did you mean "${action}"?`);
      }
    }
  }

  #hintFor({ text }: Denial): string {
    return didYouMean(text.normalize('NFKC'), [...this.#actions, ...KINDS]);
  }
}

function namesActionOfAny({ text }: Denial, known: KnownPacks): boolean {
  return known.ids().some((id) => {
    const actions = Object.keys(known.manifestOf?.(id)?.actions ?? {}).map((action) => [action] as const);
    return new Denial(id, text).unmatched(actions).length === 0;
  });
}

function noAction({ piece, where }: Unmatched, hint: string): GameError {
  const otherwise = piece.isPattern ? '' : ' If the game declares it later, end it with *.';
  const text = JSON.stringify(shorten(piece.text, 80));
  return fault('BAD_SETTING', `${where()} has ${text}, which is no action.${hint}${otherwise}`);
}

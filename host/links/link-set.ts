import { mkdirSync } from 'node:fs';
import pointer from 'jsonpointer';
import type { OpenOptions, RequestOptions, Send } from '../../core/pack/index.ts';
import { traitsOf } from '../../core/packaging/link-traits.ts';
import { declaredProgram } from '../../core/packaging/rights.ts';
import { fillTemplate } from '../../core/packaging/settings.ts';
import type { CheckedCall } from '../../core/play/actions.ts';
import { undeliverable } from '../../core/play/delivery.ts';
import type { Delivery } from '../../core/play/ports.ts';
import { fault } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { own, type JsonObject } from '../../core/util/json.ts';
import { noSuch } from '../../core/util/suggest.ts';
import { LATE, seconds, within } from '../../core/util/time.ts';
import type { LinkSpec } from '../../schemas/types/manifest.js';
import type { RecordingLine } from '../../schemas/types/recording.js';
import { systemClock } from '../processes/clock.ts';
import { confinedEnv } from '../processes/confined.ts';
import type { Environment } from '../processes/environment.ts';
import { isCommon } from '../secrets/forms.ts';
import { REDACTED, type Redactor } from '../storage/redactor.ts';
import { charsetOf } from './charset.ts';
import { dialDriver } from './drivers/driver.ts';
import { loadDriver } from './drivers/registry.ts';
import { ENCODINGS, textIn, type Encoding } from './encoding.ts';
import { framingOf } from './framing.ts';
import { HttpLink } from './http-link.ts';
import type { HostLink, Outgoing } from './link.ts';
import { valueAt } from './pairing.ts';
import type { ProcessExit } from './process-exit.ts';
import { Replay } from './replay.ts';
import { deliverSeries } from './series.ts';
import { StreamLink } from './stream-link.ts';
import { dialProcess, dialTcp, dialWebSocket, type Transport } from './transports.ts';
import { workerCommand } from './worker/command.ts';

export interface LinkSetOptions {
  specs: Record<string, LinkSpec>;
  /** The seat's settings, and the other names that an address or command may use. */
  values: () => JsonObject;
  env: () => Environment;
  codec: Encoding;
  redactor: Redactor;
  /** Throws if another seat has this single-player address. */
  claim(address: string): void;
  /** Makes sure that the pack is listening there. Gives the reason if a game has been turned away. */
  listen(link: string, address: string): Promise<string | void>;
  received(link: string, frame: unknown): Promise<void>;
  /** Throws if the link must stay closed. */
  opening(link: string): void;
  closed(link: string, reason: string, code?: number, exit?: ProcessExit): void;
  unreadable(link: string, why: string, isMissed: boolean): void;
  /** Every frame, for a recording or a developer. */
  traffic(line: RecordingLine): void;
}

const DEFAULT_TIMEOUT_MS = 8_000;
const UNFRAMED = `What it has sent ends no frame, so the "framing" of the pack's link may not fit it.`;
const DIALS = { ws: dialWebSocket, tcp: dialTcp, process: dialProcess, worker: dialProcess };

/** A seat's links, by the names in the manifest. */
export class LinkSet {
  /** The first in the manifest. */
  readonly mainName: string | undefined;
  readonly #options: LinkSetOptions;
  readonly #links = new Map<string, HostLink>();
  /** What the pack last opened each link with, for when it has to be opened again. */
  readonly #openedWith = new Map<string, OpenOptions>();
  readonly #timesClosed = new Map<string, number>();
  readonly #replay?: Replay;
  #requests = 0;
  /** For the next driver that starts: the seed that a player asked for after a game had ended. */
  nextSeed?: number;

  constructor(options: LinkSetOptions) {
    this.#options = options;
    const { specs, redactor } = options;
    const values = options.values();
    this.mainName = Object.keys(specs)[0];
    this.#replay = typeof values.replay === 'string' ? new Replay(values.replay, redactor) : undefined;
    for (const [name, spec] of Object.entries(specs)) this.#links.set(name, this.#create(name, spec));
  }

  get main(): HostLink | undefined {
    return this.#links.get(this.mainName ?? '');
  }

  /** A recording stands in for every link, so nothing is opened. */
  get isReplay(): boolean {
    return this.#replay !== undefined;
  }

  spec(name = this.mainName ?? ''): LinkSpec {
    const spec = own(this.#options.specs, name);
    if (this.mainName === undefined)
      throw fault('PACK_FAILED', 'The pack is at fault: it uses a link, but its manifest has no "links".');
    if (!spec) throw fault('PACK_FAILED', `The pack is at fault. ${noSuch('link', name, [...this.#links.keys()])}`);
    return spec;
  }

  link(name = this.mainName ?? ''): HostLink {
    this.spec(name);
    return this.#links.get(name) as HostLink;
  }

  async open(name = this.mainName ?? '', given?: OpenOptions): Promise<void> {
    const [spec, link] = [this.spec(name), this.link(name)];
    if (link.isOpen && !given) return;
    this.#options.opening(name);
    if (given) this.#openedWith.set(name, given);
    const options = given ?? this.#openedWith.get(name) ?? {};
    if (this.#replay) return link.open(options);
    const fill = (template: string) => fillTemplate(template, this.#options.values());
    const address = options.address ?? (spec.address === undefined ? undefined : fill(spec.address));
    const { listens, ownsProgram } = traitsOf(spec);
    if (address && name === this.mainName && !spec.shared && !listens && !ownsProgram) this.#options.claim(address);
    const declared = declaredProgram(options.command ? { env: spec.env } : spec, fill);
    const program =
      spec.type === 'worker'
        ? { command: workerCommand(fill('{packDir}'), spec.main ?? '', options.cwd), env: {} }
        : { command: options.command ?? declared.command, env: { ...declared.env, ...options.env } };
    // Not the host's own working folder, where a game's save could replace the ledger or the config.
    const cwd = options.cwd ?? (spec.type === 'process' ? this.#cacheDir() : undefined);
    await link.open({ ...options, address, cwd, ...program }).catch((error: unknown) => {
      throw this.#options.redactor.error(error);
    });
  }

  /** A game has dialled in. */
  attach(name: string, transport: Transport): void {
    const link = this.link(name);
    if (link instanceof StreamLink) link.attach(transport);
  }

  exchange(outgoing: Outgoing, name = this.mainName ?? ''): Delivery {
    const link = this.link(name);
    const request = outgoing.paired && link.pairs ? ++this.#requests : undefined;
    const { action, call, continues } = outgoing;
    this.#passed({ link: name, dir: 'out', request, action, call, continues, frame: outgoing.frame });
    const delivery = link.exchange(outgoing);
    // This runs before any other handler sees the error, which may hold the game's last words.
    delivery.receipt.catch((error: unknown) => this.#options.redactor.error(error));
    if (request === undefined) return delivery;
    const receipt = delivery.receipt.then((frame) => {
      this.#passed({ link: name, dir: 'in', request, frame });
      return frame;
    });
    return { ...delivery, receipt };
  }

  /** A player's action, all of whose frames go on one connection. */
  act({ send, followedBy, link: name = this.mainName ?? '' }: Send, call: CheckedCall | undefined): Delivery {
    const timesClosed = this.#timesClosed.get(name);
    const first = this.exchange({ frame: send, paired: true, action: true, call }, name);
    if (!followedBy) return first;
    const sendLater = (frame: unknown) =>
      this.#timesClosed.get(name) === timesClosed
        ? this.exchange({ frame, paired: true, action: true, continues: true }, name)
        : undeliverable(fault('LINK_LOST', "The link was lost between the action's frames."));
    const later = this.#replay ? followedBy.map((frame) => ({ ...frame, afterMs: 0 })) : followedBy;
    return deliverSeries(first, later, sendLater, systemClock);
  }

  /** One of the pack's own requests. After its deadline it keeps its place, and the pack receives the late reply. */
  async request(
    frame: unknown,
    { timeoutMs, match }: RequestOptions = {},
    name = this.mainName ?? '',
  ): Promise<unknown> {
    if (!this.link(name).pairs)
      throw fault('PACK_FAILED', `The pack is at fault: the link ${name} has no "pair", so it cannot request.`);
    const ms = timeoutMs ?? this.spec(name).timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const delivery = this.exchange({ frame, paired: true, match }, name);
    const reply = await within(systemClock, ms, delivery.receipt);
    if (reply !== LATE) return reply;
    delivery.withdraw();
    delivery.giveWay();
    delivery.receipt.then((late) => this.#options.received(name, late)).catch(() => {});
    const hint = this.link(name).isMidFrame ? ` ${UNFRAMED}` : '';
    throw fault('LINK_TIMEOUT', `The game did not answer within ${seconds(ms)}.${hint}`);
  }

  close(reason: string): void {
    for (const link of this.#links.values()) link.close(reason);
  }

  #cacheDir(): string {
    const dir = String(this.#options.values().cacheDir);
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    return dir;
  }

  #passed(line: RecordingLine & { link: string }): void {
    let { frame } = line;
    for (const path of this.spec(line.link).redact ?? []) {
      const secret = valueAt(frame, path);
      this.#options.redactor.hide(secret);
      // Elsewhere in a frame a common word may be the game's, but here it is the secret.
      if (typeof secret === 'string' && secret && isCommon(secret))
        pointer.set((frame = structuredClone(frame)) as object, path, REDACTED);
    }
    this.#options.traffic({ ...line, frame });
  }

  #create(name: string, spec: LinkSpec): HostLink {
    const options = this.#options;
    const events = {
      frame: (frame: unknown) => {
        this.#passed({ link: name, dir: 'in', frame });
        return options.received(name, frame);
      },
      closed: (reason: string, code?: number, exit?: ProcessExit) => {
        this.#timesClosed.set(name, (this.#timesClosed.get(name) ?? 0) + 1);
        options.closed(name, reason, code, exit);
      },
      unreadable: (why: string, isMissed: boolean) => options.unreadable(name, why, isMissed),
    };
    if (this.#replay) return this.#replay.link(name, spec, events);
    const {
      type,
      encoding = 'json',
      timeoutMs = DEFAULT_TIMEOUT_MS,
      maxFrameBytes: maxBytes = LIMITS.frameBytes,
    } = spec;
    if (type === 'http') return new HttpLink(spec, events);
    if (traitsOf(spec).driven) {
      const start = async (opened: OpenOptions) => {
        const seed = this.nextSeed;
        this.nextSeed = undefined;
        return dialDriver(await loadDriver(type), {
          ...opened,
          inherited: options.env(),
          timeoutMs,
          seed,
          cacheDir: String(options.values().cacheDir),
        });
      };
      return new StreamLink({ ...spec, pair: 'order' }, ENCODINGS.json, start, events);
    }
    const charset = charsetOf(spec.charset);
    const dial = async (opened: OpenOptions): Promise<Transport> => {
      if (type !== 'ws-server')
        return DIALS[type as keyof typeof DIALS]({
          ...opened,
          inherited: type === 'worker' ? confinedEnv(options.env()) : options.env(),
          redact: (text) => options.redactor.text(text),
          timeoutMs,
          maxBytes,
          framing: framingOf(spec.framing, maxBytes, charset),
          charset,
          title: type === 'worker' ? 'the worker' : undefined,
        });
      const refusal = await options.listen(name, opened.address ?? '');
      throw fault(
        'NOT_CONNECTED',
        `No game has connected to ws://${opened.address} for this seat yet${refusal ? `; ${refusal}` : ''}.`,
      );
    };
    const usual = encoding === 'codec' ? options.codec : ENCODINGS[encoding];
    return new StreamLink(spec, charset ? textIn(charset) : usual, dial, events);
  }
}

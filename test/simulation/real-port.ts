import { join } from 'node:path';
import { PackInstance } from '../../host/matches/pack-instance.ts';
import { inProcess } from '../../host/runner/in-process.ts';
import { Redactor } from '../../host/storage/redactor.ts';
import { manifestOf, modelPack } from './model-pack.ts';

/** Nothing is written to it: the model pack has no secrets and no files. */
const HOME = join('no', 'such', 'home');
const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

/** The host's own game port: the real instance, supervisor, links and runner protocol around the model pack. */
export class RealPort {
  versions = 0;
  /** The world that the pack has last told the host of. */
  heardOf;

  constructor(host, seat, store) {
    const { world } = host;
    Object.assign(this, { host, world, manifest: manifestOf(world) });
    this.instance = new PackInstance({
      home: HOME,
      seat,
      store,
      pack: this.#nextVersion(),
      settings: {},
      env: {},
      limits: { hangSeconds: 60, packHeapMb: 0 },
      log: SILENT,
      redactor: new Redactor(),
      place: this.#place(),
      claim() {},
      listen: async (link) => {
        if (!host.dead) this.instance.links.attach(link, host.dial());
      },
    });
    this.game = this.instance.game;
    const apply = this.game.apply.bind(this.game);
    this.game.apply = (effects) => {
      for (const [text] of effects.events ?? []) this.heardOf = Number(text.split(' ')[1]);
      apply(effects);
    };
    this.instance.on('traffic', ({ action, frame }) => {
      if (action && !host.dead) world.referee.actionIsQueued(frame, this.heardOf);
    });
  }

  close() {
    this.instance.close();
  }

  #nextVersion() {
    return { hash: `version ${++this.versions}`, dir: HOME, manifest: this.manifest, files: new Map() };
  }

  /** Any message is a moment at which the host or the runner may die, or a reload begin. */
  #place() {
    const { world, host } = this;
    const place = inProcess(() => modelPack(world, () => this.heardOf === undefined));
    const open = (events, options) => {
      let isKilled = false;
      const passes = () => {
        host.step();
        if (host.dead || isKilled) return false;
        if (world.fault('reload')) void this.instance.swap(this.#nextVersion(), () => ({}));
        if (!world.fault('runner crash')) return true;
        kill();
        host.clock.after(world.roll.below(50), () => events.exited(null, 'SIGKILL'));
        return false;
      };
      const toHost = this.#pipe((message) => passes() && events.message(message));
      const channel = place.open({ ...events, message: toHost }, options);
      const kill = () => {
        isKilled = true;
        channel.kill();
      };
      return { send: this.#pipe((message) => passes() && channel.send(message)), kill };
    };
    return { ...place, open };
  }

  /** Keeps order. Messages that wait behind a slow one arrive together with it, as they do from a real pipe. */
  #pipe(deliver) {
    const { fault, roll } = this.world;
    const waiting = [];
    return (message) => {
      if (waiting.length === 0 && !fault('slow runner')) return void deliver(message);
      if (waiting.push(structuredClone(message)) === 1)
        this.host.clock.after(roll.below(200), () => waiting.splice(0).forEach(deliver));
    };
  }
}

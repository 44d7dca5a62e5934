import { FRAME_MS } from './clock.ts';
import { trackUntil } from './loading.ts';
import { nextTask } from './natives.ts';

/** Sounds and videos play on the virtual clock, because games wait for them to end. */

const playing = new Set<HTMLMediaElement>();
const positions = new WeakMap<HTMLMediaElement, number>();

function tell(media: HTMLMediaElement, ...types: string[]): void {
  for (const type of types) media.dispatchEvent(new Event(type));
}

export function installMedia(): void {
  const property = <Value>(get: (media: HTMLMediaElement) => Value) => ({
    get(this: HTMLMediaElement) {
      return get(this);
    },
  });
  Object.defineProperties(HTMLMediaElement.prototype, {
    paused: property((media) => !playing.has(media)),
    ended: property((media) => (positions.get(media) ?? 0) >= media.duration),
    currentTime: {
      ...property((media) => positions.get(media) ?? 0),
      set(this: HTMLMediaElement, seconds: number) {
        positions.set(this, Number(seconds));
      },
    },
  });
  HTMLMediaElement.prototype.play = async function () {
    if (playing.has(this)) return;
    if (this.ended) positions.delete(this);
    playing.add(this);
    if (this.readyState === 0 && !this.error && (this.src || this.querySelector('source'))) {
      this.load();
      trackUntil(this, 'loadedmetadata', 'error');
    }
    await nextTask();
    tell(this, 'play', 'playing');
  };
  HTMLMediaElement.prototype.pause = function () {
    if (playing.delete(this)) void nextTask().then(() => tell(this, 'pause'));
  };
}

export function advanceMedia(): void {
  for (const media of playing) {
    const position = media.currentTime + (media.playbackRate * FRAME_MS) / 1000;
    const isAtEnd = position >= media.duration;
    positions.set(media, isAtEnd && media.loop ? 0 : position);
    if (!isAtEnd || media.loop) continue;
    playing.delete(media);
    tell(media, 'timeupdate', 'pause', 'ended');
  }
}

import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { svgOf } from '../../../core/observation/picture.ts';
import type { Screenshot } from '../../../core/pack/index.ts';
import type { Picture } from '../../../core/pack/picture.ts';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { Mutex } from '../../../core/util/time.ts';
import { builtFile } from '../../paths.ts';

/** Models scale larger images down. */
const LONGEST_SIDE = 1_280;
const PATIENCE_MS = 20_000;
/** The thread holds about 90 MB. */
const IDLE_MS = 60_000;

const oneAtATime = new Mutex();
let thread: Worker | undefined;
let idle: NodeJS.Timeout | undefined;

function endThread(): void {
  void thread?.terminate();
  thread = undefined;
}

/** `notice` says which of its text this machine has no font for. */
export function pngOf(picture: Picture): Promise<{ image: Screenshot; notice?: string }> {
  return oneAtATime.run(async () => {
    clearTimeout(idle);
    thread ??= new Worker(builtFile('rasteriser.cjs'));
    const zoom = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
    thread.postMessage({ svg: svgOf(picture), zoom });
    try {
      const answer = await once(thread, 'message', { signal: AbortSignal.timeout(PATIENCE_MS) });
      const [{ base64, lacking }] = answer as [{ base64: string; lacking: string[] }];
      thread.unref();
      idle = setTimeout(endThread, IDLE_MS).unref();
      const notice = `This machine has no font for ${lacking.join(' or ')}, which the picture shows as boxes. The person can install Noto Sans CJK.`;
      return { image: { mimeType: 'image/png', base64 }, notice: lacking.length > 0 ? notice : undefined };
    } catch (error) {
      endThread();
      throw fault('PACK_FAILED', `The pack's picture could not be drawn: ${messageOf(error)}`);
    }
  });
}

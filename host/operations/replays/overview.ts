import { courseOf } from './course.ts';
import { ownFiles } from './own-formats.ts';
import type { Overview } from './protocol.ts';
import type { Replay } from './replay.ts';

export const HOST_FORMATS = ['html', 'jsonl'];

/** An exported file offers no formats. */
export async function overviewOf(replay: Replay, formats: string[] = []): Promise<Overview> {
  const { listed, lastStep } = replay;
  const { events, note } = replay.steps(1, 0).opening;
  const hasOpening = lastStep === 0 || events.length > 0 || Boolean(note ?? replay.views(0, 0)[0]);
  const screenshots = replay.screenshots().map(({ step }) => step);
  return { ...listed, firstStep: hasOpening ? 0 : 1, lastStep, series: await courseOf(replay), screenshots, formats };
}

/** A pack that fails costs only its own formats. */
export async function formatsOf(replay: Replay): Promise<string[]> {
  return [...new Set([...HOST_FORMATS, ...Object.keys(await ownFiles(replay).catch(() => ({})))])];
}

import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { junitXml, type JunitCase } from '../../core/flows/junit.ts';
import { recordedFlow } from '../../core/flows/recorded.ts';
import { callText } from '../../core/play/journal.ts';
import { counted, shorten } from '../../core/util/text.ts';
import { seconds } from '../../core/util/time.ts';
import { readIfPresent, writeUserFile } from '../../host/storage/files.ts';
import { PICTURE, writeOutput } from '../../host/storage/outputs.ts';
import type { Coverage, Plan } from './hunt.ts';
import { REST_SECONDS } from './session.ts';
import type { Finding } from './shrink.ts';
import { hashOf } from './views.ts';

/** A finding as it is told, with the paths of its files. */
export interface Fault {
  name: string;
  kind: string;
  message: string;
  stack?: string;
  repeats?: boolean;
  shortest: boolean;
  steps: string[];
  afterSeconds: number;
  afterActions: number;
  flow: string;
  picture?: string;
}

const STEPS_SHOWN = 12;

function flowText({ symptom, trail: { start, steps } }: Finding, movesByItself: boolean): string {
  const calls = [...(start ? [start] : []), ...steps.map(({ call }) => call)];
  const recorded = recordedFlow(
    calls.map((call) => ({ ...call, at: 0 })),
    false,
  );
  // A flow needs a step, and any step fails on a fault that the game shows as it opens.
  const check = symptom.check ?? (calls.length === 0 ? { assert: 'true' } : []);
  const flow = {
    description: shorten(symptom.message, 300),
    ...recorded,
    tags: ['hunt'],
    ...(movesByItself && { patience: REST_SECONDS }),
    steps: [...(recorded.steps ?? []), check].flat(),
  };
  return `${JSON.stringify(flow, null, 2)}\n`;
}

/** Writes a flow and a picture. A flow that is there already may have been edited, so it is never replaced. */
export function keep(finding: Finding, dir: string, movesByItself: boolean): Fault {
  const { symptom, trail, repeats, picture } = finding;
  const { kind, message, stack } = symptom;
  const text = flowText(finding, movesByItself);
  const stem = `${kind.replace('-', '_')}_${hashOf(symptom.key).slice(0, 6)}`;
  const pathOf = (name: string, ending: string) => join(dir, `${name}.${ending}`);
  const isFree = (path: string) => !existsSync(path) || readIfPresent(path)?.toString() === text;
  let name = stem;
  for (let n = 2; !isFree(pathOf(name, 'json')); n++) name = `${stem}_${n}`;
  mkdirSync(dir, { recursive: true });
  writeUserFile(pathOf(name, 'json'), text);
  const picturePath = picture && pathOf(name, picture.mimeType === 'image/jpeg' ? 'jpg' : 'png');
  if (picturePath) writeOutput(picturePath, Buffer.from(picture.base64, 'base64'), PICTURE);
  return {
    name,
    kind,
    message,
    stack: stack || undefined,
    repeats,
    shortest: finding.isShortest === true,
    steps: [...(trail.start ? [trail.start] : []), ...trail.steps.map(({ call }) => call)].map(callText),
    afterSeconds: Math.round(finding.afterMs / 100) / 10,
    afterActions: finding.afterActions,
    flow: pathOf(name, 'json'),
    picture: picturePath,
  };
}

function caveatOf({ repeats, shortest }: Fault): string | undefined {
  if (repeats === undefined) return 'It was not played again, so the flow has every step that led to it.';
  if (!repeats) return 'It does not repeat: the same steps did not show it each time, so its flow may pass.';
  return shortest ? undefined : 'The time for cutting ran out, so fewer steps may show it too.';
}

function detailsOf(fault: Fault): string[] {
  const { stack, steps, flow, picture } = fault;
  const shown = steps.length > STEPS_SHOWN ? [steps[0], '…', ...steps.slice(2 - STEPS_SHOWN)] : steps;
  return [
    ...(stack?.split('\n').map((line) => `  ${line.trim()}`) ?? []),
    caveatOf(fault),
    `${counted(steps.length, 'step')}: ${shown.join('; ')}`,
    `flow: ${flow}`,
    picture && `picture: ${picture}`,
  ].filter((line) => line !== undefined);
}

export function coverageLines(coverage: Coverage, { seed, invariants }: Plan): string[] {
  const { ms, actions, matches, matchesOver, views, screens, deepest, taken } = coverage;
  const counts = Object.entries(taken).toSorted(([, one], [, other]) => other - one);
  return [
    `Played ${counted(actions, 'action')} in ${seconds(ms)} with seed ${seed}. Matches: ${matches}, of which ${matchesOver} came to an end; the longest had ${counted(deepest, 'action')}.`,
    `Saw ${counted(views, 'distinct view')} on ${counted(screens, 'screen')}.`,
    ...(counts.length > 0 ? [`Chose: ${counts.map(([name, times]) => `${name} ${times}`).join(', ')}.`] : []),
    ...invariants.map(({ source, checked }) => `Checked in ${counted(checked, 'view')}: ${source}`),
    ...(views === 1 && actions > 0
      ? ['The view never changed, so the search was blind. Give the game a state of its own.']
      : []),
  ];
}

export function faultsText(faults: Fault[]): string[] {
  return faults.map((fault, at) => `${[`${at + 1}. ${fault.message}`, ...detailsOf(fault)].join('\n   ')}\n`);
}

export function junitOf(game: string, faults: Fault[], ms: number, covered: string[], problem?: string): string {
  const cases: JunitCase[] = faults.map((fault) => ({
    name: fault.name,
    failure: { message: fault.message, type: fault.kind, detail: detailsOf(fault).join('\n') },
    output: fault.picture && `[[ATTACHMENT|${fault.picture}]]`,
  }));
  const failure = problem === undefined ? undefined : { message: problem };
  const search = { name: 'search', ms, output: covered.join('\n'), failure };
  return junitXml([{ name: `hunt ${game}`, cases: [search, ...cases] }]);
}

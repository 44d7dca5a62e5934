import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../../../core/protocol/errors.ts';
import { PAGE_STEPS, type Frame, type Overview, type Page } from '../../../../operations/replays/protocol.ts';
import { Chart } from '../chart.tsx';
import { useLoaded } from '../hooks.ts';
import { Card, Hint, OutcomeChip } from '../parts.tsx';
import { Heading } from './facts.tsx';
import { Happened, SceneOf, type Taken } from './moment.tsx';
import './replay.css';

const PLAY_MS = 900;
const PAGES_KEPT = 12;
/** While the slider is dragged, only the page that it rests on is asked for. */
const SCRUB_MS = 60;
const KEY_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

interface Props {
  overview: Overview;
  loadPage: (number: number) => Promise<Page>;
  /** Gives a data URL. */
  loadScreenshot: (step: number) => Promise<string | null>;
  tools?: ComponentChildren;
}

/** The page that holds a step, or the one shown before until that has come. */
function usePage({ overview, loadPage }: Props, step: number): { page?: Page; trouble?: string } {
  const number = Math.floor(step / PAGE_STEPS);
  const kept = useRef(new Map<string, Page>()).current;
  const key = `${number} ${Math.min(overview.lastStep, (number + 1) * PAGE_STEPS)} ${overview.endedAt}`;
  const [loaded, setLoaded] = useState<ReturnType<typeof usePage>>({});
  useEffect(() => {
    let current = true;
    const load = async () => {
      const page = kept.get(key) ?? (await loadPage(number));
      kept.set(key, page);
      for (const old of [...kept.keys()].slice(0, -PAGES_KEPT)) kept.delete(old);
      if (current) setLoaded({ page });
    };
    const failed = (error: unknown) => current && setLoaded({ trouble: messageOf(error) });
    const timer = setTimeout(() => void load().catch(failed), kept.has(key) ? 0 : SCRUB_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [key]);
  return loaded;
}

/** The last that was taken at or before a step. */
function useScreenshot({ overview, loadScreenshot }: Props, step: number): Taken | undefined {
  const at = overview.screenshots.findLast((each) => each <= step);
  const load = async () => (at === undefined ? undefined : { step: at, url: await loadScreenshot(at) });
  const loaded = useLoaded(load, [at]);
  return at !== undefined && loaded?.url ? { url: loaded.url, step: loaded.step, isOld: at < step } : undefined;
}

function Calls({ frames, step, goTo }: { frames: Frame[]; step: number; goTo: (step: number) => void }) {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    const [box, row] = [list.current, list.current?.querySelector<HTMLElement>('[aria-current]')];
    if (box && row) box.scrollTop = row.offsetTop - box.clientHeight / 2;
  }, [step, frames]);
  return (
    <ol class="calls" ref={list}>
      {frames.map(({ step: each, call, note }) => (
        <li key={each}>
          <button aria-current={each === step ? 'step' : undefined} onClick={() => goTo(each)}>
            <small>{each}</small>
            <code>{call?.text ?? 'the beginning'}</code>
            {note && <small>note</small>}
            {call && call.outcome !== 'done' && <OutcomeChip of={call} />}
          </button>
        </li>
      ))}
    </ol>
  );
}

export function Player(props: Props) {
  const { overview, tools } = props;
  const { firstStep, lastStep, series } = overview;
  const [step, setStep] = useState(firstStep);
  const [isPlaying, setPlaying] = useState(false);
  const { page, trouble } = usePage(props, step);
  const within = (wanted: number) => Math.max(firstStep, Math.min(lastStep, wanted));
  const goTo = (wanted: number) => setStep(within(wanted));
  const found = page?.frames.findIndex((frame) => frame.step === step) ?? -1;
  const shown = useRef<{ page?: Page; place: number }>({ place: 0 });
  if (found >= 0 || !page) shown.current = { page, place: found };
  const { page: shownPage, place } = shown.current;
  const frame = shownPage?.frames[place];
  const screenshot = useScreenshot(props, frame?.step ?? step);

  useEffect(() => {
    if (step >= lastStep) setPlaying(false);
    const timer = isPlaying && found >= 0 ? setTimeout(() => goTo(step + 1), PLAY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, step, found]);
  useEffect(() => {
    const pressed = (event: KeyboardEvent) => {
      const by = KEY_STEPS[event.key];
      const isTaken = (event.target as Element).closest('input, select, pre') ?? (event.altKey || event.metaKey);
      if (by === undefined || isTaken) return;
      event.preventDefault();
      setStep((before) => within(before + by));
    };
    addEventListener('keydown', pressed);
    return () => removeEventListener('keydown', pressed);
  }, [lastStep]);
  const play = () => {
    if (step >= lastStep) goTo(firstStep);
    setPlaying(!isPlaying);
  };

  return (
    <>
      <Heading overview={overview} tools={tools} />
      <div class="transport" role="group" aria-label="Player">
        <button aria-label="Previous step" disabled={step <= firstStep} onClick={() => goTo(step - 1)}>
          ‹
        </button>
        <button class="primary" disabled={firstStep === lastStep} onClick={play}>
          {isPlaying ? 'Pause' : 'Play'}
        </button>
        <button aria-label="Next step" disabled={step >= lastStep} onClick={() => goTo(step + 1)}>
          ›
        </button>
        <input
          type="range"
          aria-label="Step"
          min={firstStep}
          max={lastStep}
          value={step}
          onInput={(event) => goTo(event.currentTarget.valueAsNumber)}
        />
        <output>
          {step} / {lastStep}
        </output>
      </div>
      {trouble && (
        <p class="banner bad" role="alert">
          {trouble}
        </p>
      )}
      {shownPage && frame && (
        <div class="replay" aria-busy={found < 0}>
          <SceneOf scene={shownPage.scenes[place]} shapes={shownPage.shapes} screenshot={screenshot} />
          <div class="column">
            <Happened frame={frame} scene={shownPage.scenes[place]} />
            {series.length > 0 && (
              <Card title="Course">
                <Chart series={series.map((each) => ({ ...each, name: `${each.name} by step` }))} at={frame.step} />
              </Card>
            )}
            <Card title="Calls">
              <Calls frames={shownPage.frames.filter((each) => each.step >= firstStep)} step={frame.step} goTo={goTo} />
            </Card>
          </div>
        </div>
      )}
      {!frame && !trouble && <Hint>Loading…</Hint>}
    </>
  );
}

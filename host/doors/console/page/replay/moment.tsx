import type { Shape } from '../../../../../core/observation/album.ts';
import type { Drawing } from '../../../../../core/pack/picture.ts';
import type { Frame, Scene } from '../../../../operations/replays/protocol.ts';
import { PERSON_NAME } from '../../protocol.ts';
import { Card, duration, Hint, OutcomeChip } from '../parts.tsx';
import { Drawn } from '../picture.tsx';
import { ReplyText } from '../reply-text.tsx';

function drawingAt(shapes: Shape[], place: number): Drawing {
  const [tag = 'g', attributes = {}, children = []] = shapes[place] ?? [];
  return {
    tag,
    attributes,
    children: children.map((child) => (typeof child === 'string' ? child : drawingAt(shapes, child))),
  };
}

/** A screenshot. It is old if the step that is shown has none of its own. */
export interface Taken {
  url: string;
  step: number;
  isOld: boolean;
}

export function SceneOf({ scene, shapes, screenshot }: { scene?: Scene | null; shapes: Shape[]; screenshot?: Taken }) {
  const { picture, problem, text = '' } = scene ?? {};
  const view = scene && <ReplyText text={text} label="Full observation" />;
  const taken = picture ? undefined : screenshot;
  return (
    <section class="card scene" aria-label="The game">
      {picture && <Drawn picture={{ ...picture, drawings: picture.shapes.map((place) => drawingAt(shapes, place)) }} />}
      {taken && (
        <img class={`drawn ${taken.isOld ? 'old' : ''}`} src={taken.url} alt={`The screen after step ${taken.step}`} />
      )}
      {taken?.isOld && <Hint>This step has no screenshot. This is the one of step {taken.step}.</Hint>}
      {problem && <Hint>There is no picture: {problem}</Hint>}
      {!scene && <Hint>The history holds no view of this moment.</Hint>}
      {view && (picture ?? taken) ? (
        <details open={taken?.isOld}>
          <summary>The view as text</summary>
          {view}
        </details>
      ) : (
        view
      )}
    </section>
  );
}

export function Happened({ frame: { step, call, events, note }, scene }: { frame: Frame; scene?: Scene | null }) {
  // The person counts as shown a view only at the click, so that time says nothing.
  const thinkMs = call?.client === PERSON_NAME ? 0 : call?.thinkMs;
  const facts = [call?.client, thinkMs && `thought for ${duration(thinkMs)}`].filter(Boolean).join(' · ');
  return (
    <Card title={call ? `Step ${step}` : 'The beginning'} tools={<small>{facts}</small>}>
      <div class="step-told">
        {call && (
          <p>
            <code>{call.text}</code> <OutcomeChip of={call} />
          </p>
        )}
        {call?.message && <pre class="answer">{call.message}</pre>}
        <ul aria-label="Events">
          {events.map((event) => (
            <li>{event}</li>
          ))}
        </ul>
        {note && (
          <p class="note">
            <strong>Note</strong> {note}
          </p>
        )}
        {call && scene?.changes && <ReplyText text={scene.changes} label="What the reply told of the view" />}
      </div>
    </Card>
  );
}

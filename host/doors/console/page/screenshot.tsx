import { useState } from 'preact/hooks';
import type { Screenshot } from '../../../../core/pack/index.ts';
import { get } from './api.ts';
import { useLoaded, useSender } from './hooks.ts';
import { ago, Card, Hint, Result, type SeatProps } from './parts.tsx';
import { fitted, type Take } from './picture.tsx';
import { placeOn } from './pointing.ts';

function Picture({ shot, withBoxes, take }: { shot: Screenshot; withBoxes: boolean; take?: Take }) {
  const [size, setSize] = useState<{ across: number; down: number }>();
  const percent = (part: number, whole: number) => `${(100 * part) / whole}%`;
  const action = take && shot.clickAction;
  const click = (event: MouseEvent) => {
    if (!action || !size) return;
    const { x, y } = placeOn(event, size.across, size.down);
    take({ action, args: { x: Math.floor(x), y: Math.floor(y) } });
  };
  return (
    <div
      class={`picture drawn ${action ? 'aimed' : ''}`}
      style={size && fitted(size.across, size.down)}
      onClick={click}
    >
      <img
        src={`data:${shot.mimeType};base64,${shot.base64}`}
        alt="The game's screen"
        onLoad={({ currentTarget }) =>
          setSize({ across: currentTarget.naturalWidth, down: currentTarget.naturalHeight })
        }
      />
      {size &&
        withBoxes &&
        shot.boxes?.map(({ label, x, y, width, height }) => (
          <div
            class="box"
            title={label}
            style={{
              left: percent(x, size.across),
              top: percent(y, size.down),
              width: percent(width, size.across),
              height: percent(height, size.down),
            }}
          >
            <span>{label}</span>
          </div>
        ))}
    </div>
  );
}

/** The last screenshot that anyone took, and the controls for it. */
export function useScreenshot({ seat, refresh }: SeatProps, take?: Take) {
  const { send, result } = useSender(seat.name, refresh, seat.connected);
  const [withBoxes, setWithBoxes] = useState(true);
  const { at, isOld } = seat.screenshot ?? {};
  const shot = useLoaded(() => get<(Screenshot & { at: number }) | null>('screenshot', { seat: seat.name }), [at]);
  // A click on a screen that the game has left would land on something else.
  const isPresent = shot?.at === at && !isOld;
  const tools = (
    <>
      {seat.screenshot && <small>{ago(seat.screenshot.at)}</small>}
      {Boolean(shot?.boxes?.length) && (
        <label class="row">
          <input type="checkbox" checked={withBoxes} onChange={() => setWithBoxes(!withBoxes)} /> Boxes
        </label>
      )}
      <button disabled={!seat.mayRead} onClick={() => void send('screenshot')}>
        Take a screenshot
      </button>
    </>
  );
  const body = (
    <>
      <Result of={result} />
      {shot ? (
        <Picture shot={shot} withBoxes={withBoxes} take={isPresent ? take : undefined} />
      ) : (
        <Hint>No screenshot has been taken yet.</Hint>
      )}
    </>
  );
  return { tools, body };
}

/** For a game whose drawn picture has the first place. */
export function ScreenshotCard(props: SeatProps) {
  const { tools, body } = useScreenshot(props);
  return (
    <Card title="Screenshot" tools={tools}>
      {body}
    </Card>
  );
}

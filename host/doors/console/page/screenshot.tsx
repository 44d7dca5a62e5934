import { useState } from 'preact/hooks';
import type { Screenshot } from '../../../../core/pack/index.ts';
import { get } from './api.ts';
import { useLoaded, useSender } from './hooks.ts';
import { ago, Card, Hint, Result, type SeatProps } from './parts.tsx';

function Picture({ shot, withBoxes }: { shot: Screenshot; withBoxes: boolean }) {
  const [size, setSize] = useState<{ across: number; down: number }>();
  const percent = (part: number, whole: number) => `${(100 * part) / whole}%`;
  return (
    <div class="picture">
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
export function useScreenshot({ seat, refresh }: SeatProps) {
  const { send, result } = useSender(seat.name, refresh, seat.connected);
  const [withBoxes, setWithBoxes] = useState(true);
  const shot = useLoaded(() => get<Screenshot | null>('screenshot', { seat: seat.name }), [seat.screenshot?.at]);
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
      {shot ? <Picture shot={shot} withBoxes={withBoxes} /> : <Hint>No screenshot has been taken yet.</Hint>}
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

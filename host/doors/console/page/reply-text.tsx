const LINE_STYLES: Record<string, string> = { '[': 'heading', '*': 'event', '!': 'notice' };

/** Colours a reply, and changes none of its characters. Its last `newEvents` events stand out. */
export function ReplyText({ text, label, newEvents = 0 }: { text: string; label: string; newEvents?: number }) {
  const all = text.split(/(?<=\n)/);
  const events = all.flatMap((line, place) => (line.startsWith('* ') ? place : []));
  const fresh = newEvents > 0 ? events.slice(-newEvents) : [];
  const lines = all.map((line, place) => {
    if (fresh.includes(place)) return <mark>{line}</mark>;
    const style = LINE_STYLES[line.charAt(0)];
    if (style) return <span class={style}>{line}</span>;
    const [key = ''] = /^\S[^:\n]{0,40}:(?= )/.exec(line) ?? [];
    return [key && <span class="key">{key}</span>, line.slice(key.length)];
  });
  return (
    <pre tabIndex={0} role="group" aria-label={label}>
      {lines}
    </pre>
  );
}

/** Reads text replies as a model is told to, so that a test can check that deltas add up. */

export interface TextView {
  rev: number;
  status: string;
  /** By section, then by key. A section's note is under the empty key. */
  sections: Record<string, Record<string, string>>;
  /** Every definition told since the last full observation. */
  definitions: Record<string, string>;
  events: string[];
}

const PLACE = /^(?:\S*[^\s:] )?rev (\d+)(?: since (\d+))?: (.*)$/;
const HEADER = /^\[(\w+)( new)?\](?: (.*))?$/;
const KEY = String.raw`"(?:[^"\\]|\\.)*"`;
const ROW = new RegExp(`^(${KEY}|.*?)(?:: (.*))?$`, 's');
const REMOVED = new RegExp(`(${KEY}|[^,]+)(?:, |$)`, 'g');

/** What a reader knows after a reply: a full observation replaces `known`, and a delta changes it. */
export function applyReply(known: TextView | undefined, reply: string): TextView {
  const all = reply.replace(/\n$/, '').split(/\n(?! {2})/);
  const start = all.findIndex((line) => PLACE.test(line));
  const [, rev, since, status = ''] = PLACE.exec(all[start] ?? '') ?? [];
  if (rev === undefined) throw new Error(`The reply holds no observation: ${reply}`);
  if (since !== undefined && known?.rev !== Number(since))
    throw new Error(`The reply builds on rev ${since}, but the reader has ${known?.rev}.`);
  const base = since === undefined ? undefined : structuredClone(known);
  const view: TextView = {
    sections: {},
    definitions: {},
    ...base,
    rev: Number(rev),
    status: status.replace(/, \d+s left$/, ''),
    events: [],
  };
  let rows: Record<string, string> = {};
  for (const line of all.slice(start + 1)) {
    const header = HEADER.exec(line);
    if (header) rows = openSection(view, header);
    else if (line.startsWith('* ')) view.events.push(line.slice(2));
    else if (line.startsWith('- ')) for (const [, key = ''] of line.slice(2).matchAll(REMOVED)) delete rows[key];
    else if (!line.startsWith('! ')) {
      const [, key = '', text = ''] = ROW.exec(line) ?? [];
      Object.defineProperty(rows, key, { value: text, enumerable: true, writable: true, configurable: true });
    }
  }
  return view;
}

function openSection(view: TextView, [, name = '', replaced, note]: RegExpExecArray): Record<string, string> {
  if (name === 'defs') return view.definitions;
  if (name === 'gone') for (const gone of note?.split(', ') ?? []) delete view.sections[gone];
  if (name === 'gone' || name === 'events') return {};
  const rows = (view.sections[name] = (!replaced && Object.hasOwn(view.sections, name) && view.sections[name]) || {});
  if (note === undefined) delete rows[''];
  else rows[''] = note;
  return rows;
}

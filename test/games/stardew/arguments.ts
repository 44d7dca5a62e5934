export class Fault extends Error {
  constructor(code, message = `模拟错误 ${code}`) {
    super(message);
    this.code = code;
  }
}

export function demand(holds, code = 'INVALID_ARGUMENT') {
  if (!holds) throw new Fault(code);
}

const isInt32 = (value) => Number.isInteger(value) && value === (value | 0);
export const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
const text = (value) => typeof value === 'string' && value.trim() !== '';
const between = (low, high) => (value) => isInt32(value) && value >= low && value <= high;
const oneOf = (values) => (value) => values.split(' ').includes(value);
const optional = (check) => (value) => value === undefined || check(value);
const ref = (value) => typeof value === 'string' && /^@s\d+:[em]\d+$/.test(value);
const tile = (value) => isObject(value) && [value.x, value.y].every(between(-1, 2 ** 31 - 1));
const [slot, count] = [between(0, 35), between(1, 999)];

const READS = {
  hello: {},
  status: {},
  saves: {},
  shop: {},
  recipes: {},
  screenshot: {},
  stop: { actionId: optional(text) },
  snapshot: { radius: optional(between(1, 16)) },
  inspect: { target: ref },
  control: {
    operation: oneOf('acquire renew release takeover'),
    holder: optional(text),
    leaseExpiresAt: optional(text),
    mode: optional(oneOf('step realtime')),
    epoch: optional(isInt32),
    pause: optional((value) => typeof value === 'boolean'),
  },
};
const WRITES = {
  move: { near: optional(ref), tile: optional(tile) },
  select: { slot },
  use: { target: ref },
  interact: { target: ref },
  menu: { target: ref },
  closemenu: {},
  pause: {},
  wait: { milliseconds: between(100, 10_000) },
  buy: { itemId: text, count },
  ship: { target: ref, slot, count },
  container: {
    target: ref,
    operation: oneOf('list deposit withdraw'),
    slot: optional(between(0, 71)),
    count: optional(count),
  },
  craft: { recipe: text, count },
  place: { target: ref, slot },
  eat: { slot },
  equip: { slot, kind: oneOf('hat boots leftRing rightRing pants shirt'), operation: optional(oneOf('equip unequip')) },
  fish: { target: optional(ref), milliseconds: optional(between(100, 55_000)) },
  combat: { target: optional(ref), milliseconds: optional(between(100, 10_000)), minHealth: optional(count) },
  load: { saveId: (value) => text(value) && value.length <= 160 && !/[/\\:]|\.\./.test(value) },
};
const RULES = { ...READS, ...WRITES };

export const WRITE_COMMANDS = Object.keys(WRITES);
export const CAPABILITIES = Object.keys(RULES).filter((command) => command !== 'hello');

export function isWrite({ command, args }) {
  return WRITE_COMMANDS.includes(command) && args?.operation !== 'list';
}

export function validate(request) {
  const { command, args, actionId } = request;
  demand(Object.hasOwn(RULES, command), 'UNSUPPORTED');
  demand(Object.keys(args).every((key) => Object.hasOwn(RULES[command], key)));
  demand(Object.entries(RULES[command]).every(([key, check]) => check(args[key])));
  if (command === 'move') demand(Object.keys(args).length === 1);
  if (command === 'container' && isWrite(request)) demand('slot' in args && 'count' in args);
  if (isWrite(request)) demand(/^[\w-]{1,80}$/.test(actionId ?? ''));
}

/** Undefined for an envelope that makes the mod drop the connection without a word. */
export function parseEnvelope(data, isBinary) {
  if (isBinary || data.length > 262_144) return undefined;
  try {
    const request = JSON.parse(data.toString());
    const { op = 'request', requestId, epoch = 0, timeoutMs = 15_000 } = request;
    const hasId = typeof requestId === 'string' && requestId.length >= 1 && requestId.length <= 80;
    return op === 'request' && hasId && isInt32(epoch) && isInt32(timeoutMs)
      ? { ...request, epoch, timeoutMs }
      : undefined;
  } catch {
    return undefined;
  }
}

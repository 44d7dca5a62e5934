import { quote, textOf, type Call, type Send, type Step, type Verdict } from 'gamehost/pack';
import { isHeldBack } from './read.ts';
import type { Ctx, Fields, State, Types } from './types.ts';
import { failureOf, fieldsOf, listOf, request, toolCall } from './wire.ts';

const METHODS = new Map([
  ['acknowledge', 'attention/ack'],
  ['resources', 'resources/list'],
  ['resource', 'resources/read'],
]);
const URI = /^[a-z][a-z0-9+.-]*:\/\/[\w.~-]+(?:[/?](?:[\w.~:/?@!$&'()*+,;=-]|%[0-9a-f]{2})*)?$/i;
const TEXT_TYPE = /^text\/|json|xml|yaml/i;

const refusal = (code: string, message: string): Verdict => ({ outcome: 'refused', code, message });

export function prepare(ctx: Ctx, { action, args = {} }: Call, { mod, tools }: State): Send | Verdict {
  const timeoutMs = ctx.settings.timeout_seconds * 1000;
  const tool = tools.find(({ key }) => key === action);
  if (tool && isHeldBack(tool, ctx.live.attention))
    return refusal('ATTENTION', 'It was not sent, because the mod has raised attention. Read that and acknowledge it.');
  if (tool) return { send: toolCall(ctx, tool.name, args), timeoutMs };

  const method = METHODS.get(action) ?? action;
  const { id, uri } = fieldsOf(args);
  if (!mod.methods.includes(method)) return refusal('NOT_SUPPORTED', `This mod does not offer ${method}.`);
  if (typeof uri === 'string' && !URI.test(uri))
    return refusal(
      'BAD_URI',
      `${quote(textOf(uri, 200))} is not a URI such as gabp://game/world. Escape other characters with %.`,
    );
  return { send: request(method, action === 'acknowledge' ? { attentionId: id } : args), timeoutMs };
}

export function judge({ call: { action }, receipt, before }: Step<Types>): Verdict {
  const failure = failureOf(receipt);
  // A query that threw has changed nothing.
  const isQuery = /^resources?$/.test(action) || before.tools.find(({ key }) => key === action)?.spec.kind === 'read';
  if (failure) return isQuery ? { ...failure, outcome: 'refused' } : failure;
  const { result } = fieldsOf(receipt);
  const fields = fieldsOf(result);
  if (action === 'resources') return { outcome: 'done', message: resourcesText(fields), data: result };
  if (action === 'resource') return { outcome: 'done', message: contentText(fields), data: result };
  if (action === 'acknowledge')
    return fields.acknowledged === true
      ? { outcome: 'done' }
      : refusal('NOT_ACKNOWLEDGED', 'That item is no longer the open one.');
  const message = textOf(result ?? '') || undefined;
  // Real mods report a failure inside a successful response, in one of these two ways.
  const failed = fields.success === false || (fields.success !== true && Boolean(fields.error));
  return failed
    ? { outcome: 'refused', code: 'TOOL_REFUSED', message, data: result }
    : { outcome: 'done', message, data: result };
}

function resourcesText({ resources }: Fields): string {
  const lines = listOf(resources)
    .map(fieldsOf)
    .map(({ uri, name, description }) => `${textOf(uri)}: ${textOf(description ?? name, 200)}`);
  return textOf(lines.join('\n')) || 'There are none.';
}

function contentText({ content, encoding, mimeType }: Fields): string {
  if (encoding !== 'base64' || typeof content !== 'string') return textOf(content);
  const type = textOf(mimeType ?? 'unknown type', 100);
  const bytes = unlessMalformed(() => Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0)));
  if (!bytes) return `The mod sent ${type} that is not valid base64; the JSON form has it.`;
  const decode = () => new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  const text = TEXT_TYPE.test(type) ? unlessMalformed(decode) : undefined;
  return text === undefined ? `${bytes.length} bytes of ${type}; the JSON form has them.` : textOf(text);
}

function unlessMalformed<Value>(decode: () => Value): Value | undefined {
  try {
    return decode();
  } catch {
    return undefined;
  }
}

import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import {
  APICallError,
  generateText,
  jsonSchema,
  RetryError,
  type JSONSchema7,
  type ModelMessage,
  type ToolSet,
} from 'ai';
import { messageOf } from '../../../core/protocol/errors.ts';
import { INSTRUCTIONS } from '../../../core/protocol/operations.ts';
import { actionTools } from '../../../host/doors/mcp/action-tools.ts';
import { FIXED_TOOLS } from '../../../host/doors/mcp/fixed-tools.ts';
import type { Chair, Player } from '../match/chair.ts';
import { briefingFor } from './briefing.ts';
import type { ModelSpec } from './spec.ts';

const REMINDERS = 2;
const REMINDER = 'The match is not over. Go on with a tool call.';
/** About 60,000 tokens. Past this the conversation begins anew, and the model finds its note with observe. */
const CONVERSATION_CHARS = 200_000;
/** The endpoint understood the request, and this model cannot take it. */
const MODELS_OWN_STATUSES = [400, 413, 422];

/** A model gets the instructions, tools and texts of `gamehost mcp GAME`. */
export function modelPlayer(spec: ModelSpec): Player {
  return async (chair) => {
    try {
      await converse(chair, spec);
    } catch (error) {
      const cause = RetryError.isInstance(error) ? error.lastError : error;
      if (!APICallError.isInstance(cause) || MODELS_OWN_STATUSES.includes(cause.statusCode ?? 0)) throw error;
      const status = cause.statusCode ? ` with status ${cause.statusCode}` : '';
      chair.umpire.rule(chair, 'failed', `The model's endpoint failed${status}: ${cause.message}`);
    }
  };
}

async function converse(chair: Chair, { model: id, url, key }: ModelSpec): Promise<void> {
  const { origin, pathname, searchParams } = new URL(url);
  const endpoint = { baseURL: origin + pathname, queryParams: Object.fromEntries(searchParams), apiKey: key };
  const model = createOpenAICompatible({ name: 'model', ...endpoint })(id);
  const opening = (): ModelMessage[] => [{ role: 'user', content: briefingFor(chair) }];
  let messages = opening();
  let [silentTurns, chars] = [0, 0];
  while (!chair.ended.aborted && silentTurns <= REMINDERS) {
    if (chars > CONVERSATION_CHARS) [messages, chars] = [opening(), 0];
    const actions = actionTools(chair.umpire.arena.host.services, chair.client);
    const tools = toolSetOf([...FIXED_TOOLS, ...[...actions.values()].map(({ tool }) => tool)]);
    const request = { model, system: INSTRUCTIONS, messages, tools };
    const { toolCalls, usage, response } = await generateText({ ...request, abortSignal: chair.ended });
    chair.spend(usage.totalTokens ?? 0);
    // The SDK has already answered the calls that it could not read.
    messages.push(...response.messages);
    chars += JSON.stringify(response.messages).length;
    silentTurns = toolCalls.length > 0 ? 0 : silentTurns + 1;
    if (silentTurns > 0) messages.push({ role: 'user', content: REMINDER });
    const pictures: ModelMessage[] = [];
    for (const { toolCallId, toolName, input, invalid, error } of toolCalls) {
      if (invalid) {
        chair.countRefusal(messageOf(error));
        continue;
      }
      const { action } = actions.get(toolName) ?? {};
      const { text: value, image } = await chair.call(
        action ? 'act' : toolName,
        action ? { action, args: input } : input,
        false,
      );
      chars += value.length;
      const output = { type: 'text' as const, value };
      messages.push({ role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] });
      // In this API a tool's result cannot hold a picture.
      if (image)
        pictures.push({ role: 'user', content: [{ type: 'image', image: image.base64, mediaType: image.mimeType }] });
    }
    messages.push(...pictures);
  }
}

function toolSetOf(tools: typeof FIXED_TOOLS): ToolSet {
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [
      name,
      { description, inputSchema: jsonSchema(inputSchema as JSONSchema7) },
    ]),
  );
}

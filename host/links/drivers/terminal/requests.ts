import type { TerminalOptions, TerminalRequest } from '../../../../core/pack/terminal.ts';
import { fault } from '../../../../core/protocol/errors.ts';
import { checker, mistakeText } from '../../../../core/schema/checker.ts';
import optionsSchema from './options.schema.json' with { type: 'json' };
import requestSchema from './request.schema.json' with { type: 'json' };

const checkOptions = checker(optionsSchema);
const checkRequest = checker(requestSchema);

export function checkedOptions(options: unknown): TerminalOptions {
  const [mistake] = checkOptions(options);
  if (mistake) throw fault('PACK_FAILED', `The pack is at fault, in the terminal's options: ${mistakeText(mistake)}`);
  return options as TerminalOptions;
}

export function checkedRequest(request: unknown): TerminalRequest {
  const [mistake] = checkRequest(request);
  if (mistake) throw fault('BAD_ARGUMENTS', `The terminal takes look, restart or keys: ${mistakeText(mistake)}`);
  return request as TerminalRequest;
}

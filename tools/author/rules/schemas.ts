import { Ajv2020 } from 'ajv/dist/2020.js';
import { MANIFEST_FILE } from '../../../core/packaging/lock.ts';
import { messageOf } from '../../../core/protocol/errors.ts';
import { checker } from '../../../core/schema/checker.ts';
import type { Document, Finding } from '../../../core/schema/documents.ts';
import { branchesOf, requiredOf, TOOL_NAME_LENGTH } from '../../../core/schema/tool-schema.ts';
import { isObject, type JsonObject } from '../../../core/util/json.ts';
import { didYouMean } from '../../../core/util/suggest.ts';
import type { Manifest } from '../../../schemas/types/manifest.js';

type Report = (path: string[], message: string, fix: string) => void;

const NOT_AT_THE_ROOT = ['oneOf', 'anyOf', 'allOf', 'enum', 'not'];
const ARGUMENT_NAME = /^[\w.-]{1,64}$/;
const HOLD_ONE = ['items', 'additionalProperties', 'contains', 'not', 'if', 'then', 'else'];
const HOLD_MANY = ['properties', 'patternProperties', '$defs', 'definitions', 'oneOf', 'anyOf', 'allOf', 'prefixItems'];

let ajv: Ajv2020 | undefined;
const dialect = () => (ajv ??= new Ajv2020({ strict: false, logger: false, verbose: true }));

/** What model APIs and MCP clients refuse in a tool, and schemas that no argument could ever pass. */
export function actionFindings({ id, actions }: Manifest, lineOf: Document<Manifest>['lineOf']): Finding[] {
  const findings: Finding[] = [];
  for (const [name, action] of Object.entries(isObject(actions) ? actions : {})) {
    const report: Report = (inner, message, fix) => {
      const path = ['actions', name, ...inner];
      findings.push({ file: MANIFEST_FILE, line: lineOf(path), message: `${path.join('.')} ${message}`, fix });
    };
    const excess = `${id}_${name}`.length - TOOL_NAME_LENGTH;
    if (excess > 0)
      report(
        [],
        `makes the tool name ${id}_${name}, and clients take at most ${TOOL_NAME_LENGTH} characters`,
        `Shorten the action or the id by ${excess}.`,
      );
    const input = isObject(action) ? action.input : undefined;
    if (!isObject(input)) continue;
    const before = findings.length;
    const inInput: Report = (path, message, fix) => report(['input', ...path], message, fix);
    checkRoot(input, inInput);
    checkPart(input, [], inInput);
    if (findings.length === before) checkDialect(input, inInput);
  }
  return findings;
}

function checkRoot(input: JsonObject, report: Report): void {
  for (const keyword of NOT_AT_THE_ROOT.filter((name) => name in input))
    report(
      [keyword],
      'is at the root, where model APIs refuse it',
      'Make the root a plain object: split the action, or move the choice into one property.',
    );
  if (input.type !== undefined && input.type !== 'object')
    report(['type'], 'must be "object", since arguments have names', 'Wrap the value in a property.');
  const isOpen = ['additionalProperties', 'patternProperties', '$ref'].some((keyword) => input[keyword]);
  const known = Object.keys(isObject(input.properties) ? input.properties : {});
  if (isOpen || branchesOf(input).length > 0) return;
  const isStray = (key: string) => !key.startsWith('x-') && !Object.hasOwn(dialect().RULES.keywords, key);
  const stray = known.length === 0 ? Object.keys(input).find(isStray) : undefined;
  if (stray !== undefined)
    return report(
      [stray],
      `is no keyword of JSON Schema, so the action takes no arguments.${didYouMean(stray, ['properties'])}`,
      'Declare arguments as { "type": "object", "properties": { "NAME": { "type": "string" } } }.',
    );
  for (const name of requiredOf(input).filter((required) => !known.includes(required)))
    report(
      ['required'],
      `names "${name}", which is not among the properties.${didYouMean(name, known)}`,
      'No call could pass; declare it or take it out.',
    );
}

function checkPart(schema: unknown, path: string[], report: Report): void {
  if (!isObject(schema)) return;
  const { type, items, properties, $ref } = schema;
  if ([type].flat().includes('array') && !isObject(items) && $ref === undefined)
    report(path, 'is an array without items, which model APIs refuse', 'Add "items", such as { "type": "string" }.');
  if (typeof $ref === 'string' && !$ref.startsWith('#'))
    report(
      [...path, '$ref'],
      `is remote (${$ref}), and clients fetch no schema`,
      'Copy it into "$defs", and refer to "#/$defs/NAME".',
    );
  for (const name of Object.keys(isObject(properties) ? properties : {}).filter((key) => !ARGUMENT_NAME.test(key)))
    report(
      [...path, 'properties', name],
      'is a name that model APIs refuse',
      'Use up to 64 letters, digits, dots, dashes and underscores.',
    );
  for (const keyword of HOLD_ONE) checkPart(schema[keyword], [...path, keyword], report);
  for (const keyword of HOLD_MANY) {
    const parts = schema[keyword];
    if (typeof parts !== 'object' || parts === null) continue;
    for (const [key, part] of Object.entries(parts)) checkPart(part, [...path, keyword, key], report);
  }
}

function checkDialect(input: JsonObject, report: Report): void {
  const fix = 'Correct it; inputs are JSON Schema 2020-12.';
  const { $schema: _, ...body } = input;
  const [error] = dialect().validateSchema(body) ? [] : (dialect().errors ?? []);
  if (error) {
    const { allowedValues = [] } = error.params as { allowedValues?: string[] };
    const hint = typeof error.data === 'string' ? didYouMean(error.data, allowedValues) : '';
    return report(
      error.instancePath.split('/').slice(1),
      `${error.message}, not ${JSON.stringify(error.data)}.${hint}`,
      fix,
    );
  }
  try {
    checker(input)({});
  } catch (failure) {
    report([], `cannot be used: ${messageOf(failure)}`, fix);
  }
}

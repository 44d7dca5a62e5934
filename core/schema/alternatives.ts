import type { ErrorObject } from 'ajv/dist/2020.js';
import { shorten } from '../util/text.ts';

const OUTRIGHT = ['type', 'enum', 'const'];

/** For a value that fits no branch of a `oneOf` or `anyOf`, ajv faults each branch and the whole. This keeps what was meant. */
export function withoutAlternatives(errors: ErrorObject[]): ErrorObject[] {
  return errors.filter(({ keyword }) => keyword === 'oneOf' || keyword === 'anyOf').reduce(narrowed, errors);
}

function narrowed(errors: ErrorObject[], whole: ErrorObject): ErrorObject[] {
  const branches = (Array.isArray(whole.schema) ? whole.schema : []).map((_, index) =>
    errors.filter(
      ({ schemaPath, instancePath }) =>
        schemaPath.startsWith(`${whole.schemaPath}/${index}/`) &&
        `${instancePath}/`.startsWith(`${whole.instancePath}/`),
    ),
  );
  // A branch with no error of its own has passed, or lies behind a reference.
  if (branches.length === 0 || branches.some((branch) => branch.length === 0)) return errors;
  const refusals = branches.map((branch) =>
    branch.findLast(({ keyword, instancePath }) => OUTRIGHT.includes(keyword) && instancePath === whole.instancePath),
  );
  const [meant, rival] = branches.filter((_, index) => !refusals[index]);
  if (rival) return errors;
  const wanted = refusals.flatMap((refusal) => (refusal ? wantedBy(refusal) : []));
  const kept = meant ?? [{ ...whole, message: `must be ${shorten([...new Set(wanted)].join(' or '), 400)}` }];
  return errors.flatMap((error) => {
    if (error === whole) return kept;
    return branches.some((branch) => branch.includes(error)) ? [] : [error];
  });
}

function wantedBy({ keyword, schema }: ErrorObject): string[] {
  if (keyword === 'type') return [schema].flat().map(String);
  return (keyword === 'enum' ? (schema as unknown[]) : [schema]).slice(0, 200).map((value) => JSON.stringify(value));
}

import { createHash } from 'node:crypto';
import { branchesOf, dereference, propertiesOf, requiredOf, typesOf } from '../../core/schema/tool-schema.ts';
import { isObject, type JsonObject } from '../../core/util/json.ts';

const MAX_DEPTH = 6;
const SPAN = 10;

/** One seed gives one series of choices, on every machine. */
export class Chance {
  readonly #seed: number;
  #draws = 0;

  constructor(seed: number) {
    this.#seed = seed;
  }

  below(limit: number): number {
    return (
      createHash('sha256')
        .update(`${this.#seed} ${this.#draws++}`)
        .digest()
        .readUInt32BE() % Math.max(1, limit)
    );
  }

  pick<Value>(values: readonly Value[]): Value | undefined {
    return values[this.below(values.length)];
  }

  /** A small value that probably fits a schema. Only required properties are given. */
  sample(part: unknown, root: JsonObject, depth = 0): unknown {
    const schema = dereference(part, root);
    const offered = [schema.examples, schema.enum].find(Array.isArray);
    if (offered) return this.pick(offered);
    if ('const' in schema) return schema.const;
    if ('default' in schema) return schema.default;
    if (depth > MAX_DEPTH) return null;
    if (schema.type === undefined && branchesOf(schema).length > 0)
      return this.sample(this.pick(branchesOf(schema)), root, depth + 1);
    const bound = (name: string) => (typeof schema[name] === 'number' ? schema[name] : undefined);
    const inner = (child: unknown) => this.sample(child, root, depth + 1);
    switch (typesOf(schema, root)[0]) {
      case 'integer':
      case 'number':
        return this.#number(bound);
      case 'boolean':
        return this.below(2) === 0;
      case 'array':
        return Array.from({ length: bound('minItems') ?? 1 }, () => inner(schema.items));
      case 'object': {
        const properties = propertiesOf(schema, root);
        return Object.fromEntries(requiredOf(schema).map((name) => [name, inner(properties[name])]));
      }
      default:
        return 'test'.padEnd(bound('minLength') ?? 0, 't').slice(0, bound('maxLength'));
    }
  }

  /** A whole number near the lower bound; halfway between the bounds if they hold none. */
  #number(bound: (name: string) => number | undefined): number {
    const [above, below] = [bound('exclusiveMinimum'), bound('exclusiveMaximum')];
    const most = Math.floor(bound('maximum') ?? Math.ceil(below ?? Infinity) - 1);
    const least = Math.ceil(bound('minimum') ?? Math.floor(above ?? Math.min(0, most - 1)) + 1);
    if (least <= most) return least + this.below(Math.min(SPAN, most - least + 1));
    return ((bound('minimum') ?? above ?? 0) + (bound('maximum') ?? below ?? 0)) / 2;
  }

  /** Values for the required arguments that a legal entry leaves free. */
  freeArguments(input: JsonObject = {}, bound: JsonObject): JsonObject {
    const sample = this.sample({ ...input, type: 'object' }, input);
    return Object.fromEntries(Object.entries(isObject(sample) ? sample : {}).filter(([name]) => !(name in bound)));
  }
}

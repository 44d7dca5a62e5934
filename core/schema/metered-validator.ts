import {
  _,
  Ajv2020,
  type CodeKeywordDefinition,
  type ErrorObject,
  type KeywordCxt,
  type Options,
} from 'ajv/dist/2020.js';
import { LIMITS } from '../protocol/limits.ts';
import { Budget } from '../util/budget.ts';
import { countWork } from '../util/fair-share.ts';
import { canonical, isObject, type JsonObject } from '../util/json.ts';
import { timeBoxed } from '../util/time-box.ts';
import { LinearPattern } from './linear-pattern.ts';

/** The errors of a value; none when it fits. Throws `OverBudget`. */
export type Validator = (value: unknown, budget: Budget) => ErrorObject[];

const STEPS_TO_COMPILE_A_PART = 1_000;
const ERROR_STEPS = 4;
const READS_EACH_ITEM = /^(items|contains|unevaluatedItems|m..Length|pattern)$/;
const READS_EACH_KEY = /.Properties$|^propertyNames$/;
const NAMES_MANY = /^(properties|patternProperties|dependen.*)$/;
const NEEDS_BACKTRACKING = new Error('a pattern needs the backtracking engine');

/** Compiles a stranger's schema, such that neither compiling nor checking can take long. */
export function meteredValidator(schema: JsonObject, options: Options): Validator {
  let budget: Budget;
  let mayBacktrack = false;
  let errorsPaid = 0;
  let parts = 0;

  const countParts = (count: number) => {
    if ((parts += count) > LIMITS.schemaParts) throw new Error(`it has more than ${LIMITS.schemaParts} parts`);
    countWork(count * STEPS_TO_COMPILE_A_PART);
  };
  const regExp = (source: string, flags: string) => {
    countParts(source.length / 20 + source.split(/\\p/i).length * 2);
    const [native, linear] = [new RegExp(source, flags), new LinearPattern(source)];
    const test = (text: string) => {
      const fits = mayBacktrack ? (budget.spend(1), native.test(text)) : linear.test(text, budget);
      if (fits === undefined) throw NEEDS_BACKTRACKING;
      return fits;
    };
    return { test, toString: () => source };
  };
  const textOf = (value: unknown) => {
    const text = canonical(value);
    budget.spend(1 + text.length / (typeof value === 'object' ? 2 : 32));
    return text;
  };
  const ownCode: Record<string, (cxt: KeywordCxt) => void> = {
    enum(cxt) {
      const allowed = new Set((cxt.schema as unknown[]).map(canonical));
      cxt.pass(_`${use(cxt, (value: unknown) => allowed.has(textOf(value)))}(${cxt.data})`);
    },
    uniqueItems(cxt) {
      if (!cxt.schema) return;
      const twins = cxt.gen.const(
        'twins',
        _`${use(cxt, (items: unknown[]) => twinsIn(items.map(textOf)))}(${cxt.data})`,
      );
      cxt.setParams({ j: _`${twins}[0]`, i: _`${twins}[1]` });
      cxt.fail(twins);
    },
  };

  const ajv = new Ajv2020({
    ...options,
    inlineRefs: false,
    code: { optimize: false, regExp: Object.assign(regExp, { code: 'regExp' }) },
  });
  for (const keyword of Object.keys(ajv.RULES.all)) {
    const definition = ajv.getKeyword(keyword) as Partial<CodeKeywordDefinition>;
    const { code } = definition;
    if (!code) continue;
    definition.code = (cxt, ruleType) => {
      const width = keyword === 'enum' ? 0 : widthOf(keyword, cxt.schema);
      countParts(1 + width + (keyword === 'enum' && !cxt.$data ? (cxt.schema as unknown[]).length / 100 : 0));
      const [readsItems, readsKeys] = [READS_EACH_ITEM.test(keyword), READS_EACH_KEY.test(keyword)];
      const isReference = /Ref$|^\$ref$/.test(keyword);
      const pay = (data: unknown, errors: number) => {
        if (keyword === 'const') budget.spendOn(data);
        const items = readsItems ? (data as unknown[]).length / (typeof data === 'string' ? 32 : 1) : 0;
        const keys = readsKeys ? Object.keys(data as object).length * 2 : 0;
        // After a reference, ajv copies all the errors that it has.
        const errorSteps = Math.max(0, errors - errorsPaid) * ERROR_STEPS + (isReference ? errors / 16 : 0);
        errorsPaid = errors;
        budget.spend(1 + width + items + keys + errorSteps);
      };
      cxt.gen.code(_`${use(cxt, pay)}(${cxt.data}, errors)`);
      ((!cxt.$data && ownCode[keyword]) || code).call(definition, cxt, ruleType);
    };
  }
  const validate = ajv.compile(schema);

  return (value, given) => {
    const { left } = given;
    const attempt = (backtracking: boolean) => {
      [budget, mayBacktrack, errorsPaid] = [given, backtracking, 0];
      given.left = left;
      return validate(value) ? [] : (validate.errors ?? []);
    };
    try {
      return attempt(false);
    } catch (error) {
      if (error !== NEEDS_BACKTRACKING) throw error;
      return timeBoxed(() => attempt(true));
    }
  };
}

function use({ gen }: KeywordCxt, work: (...args: never[]) => unknown) {
  return gen.scopeValue('func', { ref: work });
}

/** How many names or schemas a keyword lists. */
function widthOf(keyword: string, value: unknown): number {
  if (keyword === 'const' || typeof value !== 'object' || value === null) return 0;
  const listed: unknown[] = Array.isArray(value) || NAMES_MANY.test(keyword) ? Object.values(value) : [value];
  const inner = (part: unknown) => (Array.isArray(part) ? part : isObject(part) ? [part.type ?? []].flat() : []).length;
  return listed.reduce<number>((sum, part) => sum + Math.max(1, inner(part)), 0);
}

function twinsIn(texts: string[]): [number, number] | undefined {
  const places = new Map<string, number>();
  for (const [place, text] of texts.entries()) {
    const earlier = places.get(text);
    if (earlier !== undefined) return [earlier, place];
    places.set(text, place);
  }
  return undefined;
}

import { xmlElement, xmlText } from '../util/xml.ts';

export interface JunitCase {
  name: string;
  ms?: number;
  /** Neither `failure` nor `skipped`: it passed. */
  failure?: { message: string; type?: string; detail?: string };
  /** Why it did not run. */
  skipped?: string;
  output?: string;
}

export interface JunitSuite {
  name: string;
  cases: JunitCase[];
}

function onLines(elements: string[]): string | undefined {
  return elements.length > 0 ? `\n${elements.join('\n')}\n` : undefined;
}

function timeOf(cases: JunitCase[]): string {
  return (cases.reduce((total, { ms = 0 }) => total + ms, 0) / 1000).toFixed(3);
}

function totalsOf(cases: JunitCase[]) {
  const failures = cases.filter(({ failure }) => failure).length;
  return { tests: cases.length, failures, errors: 0, time: timeOf(cases) };
}

function caseXml(suite: string, test: JunitCase): string {
  const { name, failure, skipped, output } = test;
  const parts = [
    failure &&
      xmlElement(
        'failure',
        { message: failure.message, type: failure.type },
        failure.detail && xmlText(failure.detail),
      ),
    skipped !== undefined && xmlElement('skipped', { message: skipped }),
    output && xmlElement('system-out', {}, xmlText(output)),
  ];
  const content = onLines(parts.filter((part) => typeof part === 'string' && part !== '') as string[]);
  return xmlElement('testcase', { name, classname: suite, time: timeOf([test]) }, content);
}

/** A JUnit XML report, as CI systems read it. */
export function junitXml(suites: JunitSuite[]): string {
  const written = suites.map(({ name, cases }) => {
    const skipped = cases.filter((test) => test.skipped !== undefined).length;
    const content = onLines(cases.map((test) => caseXml(name, test)));
    return xmlElement('testsuite', { name, ...totalsOf(cases), skipped }, content);
  });
  const totals = totalsOf(suites.flatMap(({ cases }) => cases));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${xmlElement('testsuites', totals, onLines(written))}\n`;
}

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

/** XML 1.0 has no way at all to write these. */
const FORBIDDEN = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function escaped(text: string, marks = /[<>&"\r]/g): string {
  return text.replace(FORBIDDEN, '\ufffd').replace(marks, (mark) => `&#${mark.charCodeAt(0)};`);
}

function element(tag: string, attributes: Record<string, string | number | undefined>, content = ''): string {
  const written = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined ? [] : [` ${name}="${escaped(String(value), /[<>&"\t\r\n]/g)}"`],
  );
  return `<${tag}${written.join('')}${content ? `>${content}</${tag}>` : '/>'}`;
}

function onLines(elements: string[]): string {
  return elements.length > 0 ? `\n${elements.join('\n')}\n` : '';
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
    failure && element('failure', { message: failure.message, type: failure.type }, escaped(failure.detail ?? '')),
    skipped !== undefined && element('skipped', { message: skipped }),
    output && element('system-out', {}, escaped(output)),
  ];
  const content = onLines(parts.filter((part) => typeof part === 'string' && part !== '') as string[]);
  return element('testcase', { name, classname: suite, time: timeOf([test]) }, content);
}

/** A JUnit XML report, as CI systems read it. */
export function junitXml(suites: JunitSuite[]): string {
  const written = suites.map(({ name, cases }) => {
    const skipped = cases.filter((test) => test.skipped !== undefined).length;
    const content = onLines(cases.map((test) => caseXml(name, test)));
    return element('testsuite', { name, ...totalsOf(cases), skipped }, content);
  });
  const totals = totalsOf(suites.flatMap(({ cases }) => cases));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', totals, onLines(written))}\n`;
}

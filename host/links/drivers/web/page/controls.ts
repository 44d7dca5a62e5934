import type { Control } from '../shapes.ts';
import { hearsClicks } from './listeners.ts';
import { fileName, shareOfWindow, thingAt, type Box } from './things.ts';

const NATIVE =
  'button, input, select, textarea, summary, [contenteditable=""], [contenteditable=true], [role=button], [role=tab], [role=menuitem], [role=checkbox], [draggable=true]';
const NOT_TYPED = ['button', 'submit', 'reset', 'image', 'checkbox', 'radio', 'range', 'color', 'file'];
/** More of the window than this is a surface that takes clicks, and no control. */
const LARGEST_SHARE = 0.2;

export function nameOf(element: Element): string {
  return element.id || element.classList[0] || element.getAttribute('name') || element.localName;
}

export function isControl(element: Element, style: CSSStyleDeclaration, box: DOMRect): boolean {
  if (element.matches(NATIVE)) return true;
  const link = element.closest('a[href]');
  if (
    link instanceof HTMLAnchorElement &&
    !/^(javascript|data):/.test(link.protocol) &&
    link.origin !== location.origin
  )
    return false;
  if (link === element) return true;
  if (shareOfWindow(box) > LARGEST_SHARE || element.matches('html, body, canvas')) return false;
  const parent = element.parentElement;
  return (
    hearsClicks(element) || (style.cursor === 'pointer' && !(parent && getComputedStyle(parent).cursor === 'pointer'))
  );
}

function labelOf(element: Element): string | undefined {
  const image = element instanceof HTMLImageElement ? element : element.querySelector('img');
  const { labels, placeholder } = element as HTMLInputElement;
  const pictured = image && (image.alt || fileName(image.src));
  return (
    element.ariaLabel || labels?.[0]?.innerText || placeholder || element.getAttribute('title') || pictured || undefined
  );
}

/** `text` is what is written on it. */
export function controlOf(element: Element, box: Box, text: string | undefined): Control {
  const control: Control = { ...thingAt(box, nameOf(element), text ?? labelOf(element)), notes: [] };
  if (element.matches(':disabled, [aria-disabled=true]')) control.notes.push('disabled');
  if (element.matches(':checked, [aria-checked=true], [aria-pressed=true]')) control.notes.push('checked');
  if (element instanceof HTMLSelectElement) {
    control.takes = [...element.options].filter(({ disabled }) => !disabled).map(({ label }) => label);
    control.text = element.selectedOptions[0]?.label;
  } else if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    const { type, value, readOnly } = element;
    if (!NOT_TYPED.includes(type) && !readOnly) control.takes = 'text';
    if (['button', 'submit', 'reset'].includes(type)) control.text = value || control.text;
    else if (value && !['checkbox', 'radio', 'password'].includes(type))
      control.notes.push(`holds ${JSON.stringify(value)}`);
  } else if ((element as HTMLElement).isContentEditable) control.takes = 'text';
  return control;
}

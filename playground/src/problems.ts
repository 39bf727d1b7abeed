// The status line, and the diagnostics under it.

import type { Diagnostic } from 'spirea';

import { byId, element } from './dom.js';

/** With no tone, nothing has been judged yet. */
export function showStatus(text: string, tone: '' | 'good' | Diagnostic['severity'] = ''): void {
  const status = byId('status', HTMLElement);
  // A screen reader would repeat text that is set again.
  if (status.textContent !== text) status.textContent = text;
  status.className = tone;
  byId('problems', HTMLElement).replaceChildren();
}

export function showProblems(diagnostics: readonly Diagnostic[], onChoose: (diagnostic: Diagnostic) => void): void {
  const counts = (['error', 'warning'] as const)
    .map((severity) => ({ severity, count: diagnostics.filter((it) => it.severity === severity).length }))
    .filter(({ count }) => count > 0);
  const summary = counts.map(({ severity, count }) => `${count} ${severity}${count > 1 ? 's' : ''}`).join(', ');
  showStatus(summary || 'No problems', counts[0]?.severity ?? 'good');

  for (const diagnostic of diagnostics) {
    const [headline = '', ...details] = diagnostic.rendered.split('\n');
    const link = element('button', '', headline);
    link.onclick = () => onChoose(diagnostic);
    byId('problems', HTMLElement).append(
      element('li', diagnostic.severity, link, element('pre', '', details.join('\n'))),
    );
  }
}

// The source editor, and the read-only views of the output.

import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentUnit, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { Compartment, EditorState, type Extension } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import type { Diagnostic } from 'spirea';

import { type Language, languages } from './languages.js';
import { isAssembly, opcodeOf } from './shader.js';

export class Editor {
  protected readonly view: EditorView;
  readonly #language = new Compartment();

  constructor(parent: HTMLElement, label: string, language: Language, more: Extension = EditorState.readOnly.of(true)) {
    const extensions = [
      this.#language.of(languages[language]),
      syntaxHighlighting(classHighlighter),
      lineNumbers(),
      keymap.of(defaultKeymap),
      EditorView.contentAttributes.of({ 'aria-label': label }),
      more,
    ];
    this.view = new EditorView({ parent, extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Replaces only what differs, so that the reader keeps their place. */
  set text(written: string) {
    // The editor's lines end in a line feed alone. Half of a CRLF would be a line of its own.
    const [old, text] = [this.text, this.view.state.toText(written).toString()];
    const shorter = Math.min(old.length, text.length);
    let [start, end] = [0, 0];
    while (start < shorter && old[start] === text[start]) start++;
    while (start + end < shorter && old.at(-1 - end) === text.at(-1 - end)) end++;
    this.view.dispatch({
      changes: { from: start, to: old.length - end, insert: text.slice(start, text.length - end) },
    });
  }

  set language(language: Language) {
    if (this.#language.get(this.view.state) === languages[language]) return;
    this.view.dispatch({ effects: this.#language.reconfigure(languages[language]) });
  }

  scrollToTop(): void {
    this.view.dispatch({
      selection: { anchor: 0 },
      effects: EditorView.scrollIntoView(0, { y: 'start', yMargin: 20 }),
    });
  }
}

export class SourceEditor extends Editor {
  /** `onEdit` learns whether a paste replaced the whole text. */
  constructor(parent: HTMLElement, onEdit: (isNewShader: boolean) => void) {
    super(parent, 'Source', 'glsl', [
      history(),
      keymap.of(historyKeymap),
      bracketMatching(),
      indentUnit.of('    '),
      placeholder('Paste Vulkan GLSL or SPIR-V assembly, or drop a file'),
      // The page opens a dropped file. The editor would insert it.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of(({ docChanged, transactions, startState }) => {
        if (!docChanged) return;
        const { from, to } = startState.selection.main;
        onEdit(to - from === startState.doc.length && transactions.some((it) => it.isUserEvent('input.paste')));
      }),
    ]);
  }

  mark(diagnostics: readonly Diagnostic[]): void {
    const marks = diagnostics.flatMap((diagnostic) => {
      const { severity, message, help, code } = diagnostic;
      const range = this.#rangeOf(diagnostic);
      return range ? [{ ...range, severity, source: code, message: help ? `${message}\nhelp: ${help}` : message }] : [];
    });
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  reveal(diagnostic: Diagnostic): void {
    const range = this.#rangeOf(diagnostic);
    if (range) this.view.dispatch({ selection: { anchor: range.from, head: range.to }, scrollIntoView: true });
    this.view.focus();
  }

  /** The token at the diagnostic's column, or its whole line if it has no column. */
  #rangeOf({ file, line, column, instruction }: Diagnostic): { from: number; to: number } | undefined {
    const { doc } = this.view.state;
    // A module with debug information is placed in the file that it was compiled from.
    if (file !== undefined && instruction !== undefined && isAssembly(this.text))
      return opcodeOf(this.text, instruction);
    if (file !== undefined || !line || line > doc.lines) return undefined;
    const { from, to, text } = doc.line(line);
    if (!column) return { from: to - text.trimStart().length, to };
    // spirea counts code points, and the editor counts UTF-16 units.
    const start = Array.from(text)
      .slice(0, column - 1)
      .join('').length;
    const [token = ''] = /^(?:"[^"]*"|[%#]?\w+(?:\.\d\w*)?|.)/u.exec(text.slice(start)) ?? [];
    return { from: from + start, to: from + start + token.length };
  }
}

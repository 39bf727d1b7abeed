// The right-hand pane, with a tab for each thing that is made of the source.

import { byId } from './dom.js';
import { Editor } from './editor.js';
import { tables } from './tables.js';
import type { Analysis } from './worker.js';

const TABS = ['wgsl', 'spirv', 'interface'] as const;
type Tab = (typeof TABS)[number];

const panel = (tab: Tab) => byId(tab, HTMLElement);
const button = (tab: Tab) => byId(`${tab}-tab`, HTMLButtonElement);

export class Output {
  readonly #wgsl = new Editor(panel('wgsl'), 'WGSL', 'wgsl');
  readonly #spirv = new Editor(panel('spirv'), 'SPIR-V disassembly', 'assembly');
  #tab: Tab = 'wgsl';
  #shown: Analysis | undefined;
  #hasErrors = false;

  constructor() {
    for (const [index, tab] of TABS.entries()) {
      button(tab).onclick = () => this.#select(tab);
      button(tab).onkeydown = ({ key }) => {
        const target = { ArrowLeft: index - 1, ArrowRight: (index + 1) % TABS.length, Home: 0, End: -1 }[key];
        const next = target === undefined ? undefined : TABS.at(target);
        if (!next) return;
        this.#select(next);
        button(next).focus();
      };
    }
    byId('copy', HTMLButtonElement).onclick = () => void this.#copy();
    this.#select('wgsl');
  }

  /** While the source is invalid, what was last made of it stays. */
  show(analysis: Analysis): void {
    this.#hasErrors = !analysis.reflection;
    if (analysis.reflection) this.#fill(analysis);
    this.#explain();
  }

  clear(): void {
    this.#hasErrors = false;
    this.#fill(undefined);
    this.#explain();
  }

  #fill(analysis: Analysis | undefined): void {
    this.#shown = analysis;
    const { translation, disassembly, reflection } = analysis ?? {};
    this.#wgsl.text = translation?.code ?? '';
    this.#spirv.text = disassembly ?? '';
    panel('interface').replaceChildren(...(reflection ? tables(reflection, translation?.reflection) : []));
  }

  #select(selected: Tab): void {
    this.#tab = selected;
    for (const tab of TABS) {
      button(tab).ariaSelected = String(tab === selected);
      button(tab).tabIndex = tab === selected ? 0 : -1;
      panel(tab).hidden = tab !== selected;
    }
    this.#explain();
  }

  #explain(): void {
    const notice = byId('notice', HTMLElement);
    if (this.#hasErrors) {
      notice.textContent = this.#shown ? 'This is from the last version without errors.' : 'The source has errors.';
    } else {
      const isRefused = this.#tab === 'wgsl' && this.#shown && !this.#shown.translation;
      notice.textContent = isRefused ? 'The shader is valid, but it could not be translated. See the problems.' : '';
    }
    notice.hidden = !notice.textContent;
  }

  /** The Bindings tab copies the JSON that a host builds its pipeline from. */
  async #copy(): Promise<void> {
    const json = JSON.stringify(this.#shown?.translation?.reflection ?? this.#shown?.reflection ?? {}, null, 2);
    const copy = byId('copy', HTMLButtonElement);
    try {
      await navigator.clipboard.writeText(
        { wgsl: this.#wgsl.text, spirv: this.#spirv.text, interface: json }[this.#tab],
      );
      copy.textContent = 'Copied';
    } catch {
      copy.textContent = 'Not allowed';
    }
    setTimeout(() => (copy.textContent = 'Copy'), 1500);
  }
}

// Files that are chosen or dropped.

import { byId } from './dom.js';

const MAGIC = 0x07230203;

export function onFile(open: (file: File) => void): void {
  const [chooser, hint] = [byId('file', HTMLInputElement), byId('drop-hint', HTMLElement)];
  byId('open', HTMLButtonElement).onclick = () => chooser.click();
  chooser.onchange = () => {
    if (chooser.files?.[0]) open(chooser.files[0]);
    // So that the same file can be chosen again.
    chooser.value = '';
  };
  ondragover = (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    hint.hidden = false;
  };
  ondragleave = () => (hint.hidden = true);
  ondrop = (event) => {
    hint.hidden = true;
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    open(file);
  };
}

export function isBinary(fileName: string, contents: ArrayBuffer): boolean {
  const hasMagic = (isLittleEndian: boolean) => new DataView(contents).getUint32(0, isLittleEndian) === MAGIC;
  return /\.spv$/i.test(fileName) || (contents.byteLength >= 4 && [true, false].some(hasMagic));
}

/** Text is UTF-8, or UTF-16 after a byte order mark, as PowerShell writes it. */
export function textOf(contents: ArrayBuffer): string {
  const mark = contents.byteLength >= 2 ? new DataView(contents).getUint16(0) : 0;
  return new TextDecoder({ 0xfffe: 'utf-16le', 0xfeff: 'utf-16be' }[mark]).decode(contents);
}

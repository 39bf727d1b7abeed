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
  return fileName.endsWith('.spv') || (contents.byteLength >= 4 && [true, false].some(hasMagic));
}

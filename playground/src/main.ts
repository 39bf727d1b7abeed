// Connects the source, the worker and the output.

import type { GlslStage } from 'spirea';

import { Analyser } from './analyser.js';
import { byId } from './dom.js';
import { SourceEditor } from './editor.js';
import { EXAMPLES } from './examples.js';
import { isBinary, onFile, textOf } from './files.js';
import { Output } from './output.js';
import { showProblems, showStatus } from './problems.js';
import { guessStage, isAssembly, STAGES, statesItsStage } from './shader.js';
import { connectTheme } from './theme.js';
import type { Analysis, Request } from './worker.js';

const example = byId('example', HTMLSelectElement);
const stage = byId('stage', HTMLSelectElement);
const flipY = byId('flip-y', HTMLInputElement);
const immediates = byId('immediates', HTMLInputElement);
const title = byId('file-name', HTMLElement);

const analyser = new Analyser(() => showStatus('spirea could not start in this browser.', 'error'));
const output = new Output();
const source = new SourceEditor(byId('source', HTMLElement), (isNewShader) => {
  example.value = '';
  if (isNewShader) start('untitled');
  // The editor cannot be changed while it reports a change.
  queueMicrotask(refresh);
});

function analyse(input: Request['input'], show: (analysis: Analysis) => void): void {
  analyser.request({ input, options: { flipY: flipY.checked, immediates: immediates.checked } }, (response) => {
    if ('failure' in response) showStatus(`spirea could not run: ${response.failure}`, 'error');
    else show(response);
  });
}

function refresh(): void {
  const [text, fileName] = [source.text, title.textContent];
  source.language = isAssembly(text) ? 'assembly' : 'glsl';
  stage.hidden = isAssembly(text) || statesItsStage(text);
  const glsl = { glsl: text, fileName, ...(!stage.hidden && { stage: stage.value as GlslStage }) };
  analyse(isAssembly(text) ? { assembly: text, fileName } : glsl, (analysis) => {
    if (!text.trim()) {
      source.mark([]);
      showStatus('Nothing to translate yet');
      output.clear();
      return;
    }
    source.mark(analysis.diagnostics);
    showProblems(analysis.diagnostics, (diagnostic) => source.reveal(diagnostic));
    output.show(analysis);
  });
}

/** Takes the editor's text as a new shader. */
function start(fileName: string): void {
  title.textContent = fileName;
  stage.value = guessStage(source.text, fileName);
  output.clear();
}

function openText({ fileName, text }: { fileName: string; text: string }): void {
  source.text = text;
  source.scrollToTop();
  start(fileName);
  refresh();
}

/** A binary module opens as its disassembly, which can be edited and can show errors. */
async function openFile(file: File): Promise<void> {
  const [fileName, contents] = [file.name, await file.arrayBuffer()];
  if (!isBinary(fileName, contents)) return openText({ fileName, text: textOf(contents) });
  analyse({ spirv: contents, fileName }, ({ disassembly, diagnostics }) => {
    if (disassembly === undefined) showProblems(diagnostics, () => byId('open', HTMLElement).focus());
    else openText({ fileName, text: disassembly });
  });
}

function openExample(index: number): void {
  openText(EXAMPLES[index] ?? EXAMPLES[0]);
  example.value = String(index);
}

example.append(...EXAMPLES.map((it, index) => new Option(it.title, String(index))));
stage.append(...Object.entries(STAGES).map(([extension, name]) => new Option(`${name} shader`, extension)));
example.onchange = () => openExample(Number(example.value));
stage.onchange = flipY.onchange = immediates.onchange = refresh;
onFile((file) => void openFile(file).catch(() => showStatus(`${file.name} could not be read.`, 'error')));
connectTheme(byId('theme', HTMLButtonElement));
openExample(0);

import js from '@eslint/js';
import globals from 'globals';

// Dawn's package adds the globals of WebGPU to Node's.
const webgpu = Object.entries(globals.browser).filter(([name]) => name.startsWith('GPU'));

export default [
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...Object.fromEntries(webgpu) } } },
];

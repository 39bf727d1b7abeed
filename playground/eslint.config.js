import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig(globalIgnores(['dist']), js.configs.recommended, typescript.configs.strict, {
  rules: {
    // tsc knows the globals.
    'no-undef': 'off',
    // Names from a module are text.
    'no-restricted-properties': [
      'error',
      ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property })),
    ],
  },
});

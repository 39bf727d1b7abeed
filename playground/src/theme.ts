/** The page follows the system's theme until the button is pressed. */
export function connectTheme(button: HTMLButtonElement): void {
  const [system, { style }] = [matchMedia('(prefers-color-scheme: dark)'), document.documentElement];
  const isDark = () => (style.colorScheme ? style.colorScheme === 'dark' : system.matches);
  const reflect = () => (button.ariaPressed = String(isDark()));
  button.onclick = () => {
    style.colorScheme = isDark() ? 'light' : 'dark';
    reflect();
  };
  system.onchange = reflect;
  reflect();
}

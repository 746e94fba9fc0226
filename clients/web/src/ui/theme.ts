import { iconButton } from "./controls";
import { recall, remember } from "./storage";

/** Follows the system's light or dark until the visitor picks the other. */
export function themeButton(changed: () => void): HTMLElement {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const usual = () => (system.matches ? "dark" : "light");
  const { dataset } = document.documentElement;
  const show = (theme: string) => {
    dataset.theme = theme || usual();
    changed();
  };
  const showRemembered = () => show(recall("localStorage", "theme"));
  system.addEventListener("change", showRemembered);
  showRemembered();
  return iconButton("theme", "Light or dark", () => {
    const other = dataset.theme === "dark" ? "light" : "dark";
    remember("localStorage", "theme", other === usual() ? "" : other);
    show(other);
  });
}

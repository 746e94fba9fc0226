// A browser may refuse storage, or run out of it. The playground then only forgets more.

type Store = "sessionStorage" | "localStorage";

export function recall(store: Store, key: string): string {
  try {
    return window[store].getItem(`skulk.${key}`) ?? "";
  } catch {
    return "";
  }
}

export function remember(store: Store, key: string, value: string): void {
  try {
    // What is too large to keep must not leave its forerunner behind.
    window[store].removeItem(`skulk.${key}`);
    window[store].setItem(`skulk.${key}`, value);
  } catch {}
}

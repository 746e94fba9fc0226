import { html } from "../kit";
import { type Child, iconButton } from "./controls";

/** Shows a modal dialog, which is removed once it closes. */
export function openDialog(id: string, title: string, actions: Child[], ...body: Child[]) {
  const close = iconButton("close", "Close", () => dialog.close());
  const header = html("header", {}, html("h2", {}, title), ...actions, close);
  const dialog = html("dialog", { id, "aria-label": title }, header, ...body);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

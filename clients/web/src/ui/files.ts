import { html } from "../kit";

export function download(file: File): void {
  const href = URL.createObjectURL(file);
  html("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** An unseen input, whose click() asks for files. */
export function filePicker(take: (files: File[]) => void): HTMLInputElement {
  const input = html("input", { type: "file", multiple: "", hidden: "" });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length > 0) take(files);
  });
  return input;
}

/** Takes the files that are dropped anywhere on the page. */
export function dropZone(take: (files: File[]) => void): HTMLElement {
  const zone = html(
    "div",
    { id: "drop", hidden: "" },
    html("h2", {}, "Drop a level"),
    html("p", {}, "glTF, OBJ, Tiled, LDtk, PNG, SVG, Universal VTT, GeoJSON, WKT, a grid or JSON"),
  );
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.hidden = false;
  });
  addEventListener("dragleave", ({ relatedTarget }) => {
    zone.hidden ||= !relatedTarget;
  });
  addEventListener("drop", (event) => {
    zone.hidden = true;
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    take(files);
  });
  return zone;
}

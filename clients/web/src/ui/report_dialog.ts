import { fromBase64 } from "../api/bytes";
import { messageOf } from "../api/errors";
import type { Gateway } from "../api/gateway";
import { html } from "../kit";
import { fileStem } from "../level/level_file";
import { button } from "./controls";
import { openDialog } from "./dialog";
import { download } from "./files";

export async function openReport(gateway: Gateway, id: string, levelName: string): Promise<void> {
  const pieces: BlobPart[] = [];
  const page = () => new File(pieces, `${fileStem(levelName)}-report.html`, { type: "text/html" });
  const save = button("Save", () => download(page()), "save");
  save.disabled = true;
  const waiting = html("p", { class: "waiting", role: "status" }, "Making the report…");
  const dialog = openDialog("report", `Report on ${levelName}`, [save], waiting);
  const closing = new AbortController();
  dialog.addEventListener("close", () => closing.abort());

  try {
    const replies = gateway.stream("ReportService/RenderReport", { id }, closing.signal);
    for await (const { chunk } of replies) pieces.push(fromBase64(chunk.data));
  } catch (error) {
    waiting.replaceWith(html("p", { class: "problem", role: "alert" }, messageOf(error)));
    return;
  }
  const src = URL.createObjectURL(page());
  dialog.addEventListener("close", () => URL.revokeObjectURL(src));
  // The sandbox keeps the report's scripts from this page and its token.
  waiting.replaceWith(html("iframe", { sandbox: "allow-scripts", title: "Report", src }));
  save.disabled = false;
}

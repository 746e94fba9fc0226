import { hasCode, messageOf } from "./api/errors";
import { clamp, html } from "./kit";
import { setText } from "./ui/controls";

// Just under a frame at 60 Hz, so that a faster screen sends no more ticks.
const SHORTEST_STEP_MS = 14;
const LONGEST_STEP_MS = 200;
const SLOW_MS = 600;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 4000;

interface Task {
  readonly showsProgress?: boolean;
  advance(seconds: number): Promise<void>;
}

/** Advances one task each frame. It tells of a wait or a failure, and then tries again. */
export class Runner {
  readonly element = html("p", { id: "trouble", role: "status" });
  #run = 0;

  async start(task: Task): Promise<void> {
    const run = ++this.#run;
    const show = (style: string, text: string) => {
      if (run !== this.#run) return;
      if (this.element.className !== style) this.element.className = style;
      setText(this.element, text);
    };
    show("", "");
    let [last, stepMs, retryMs] = [performance.now(), SHORTEST_STEP_MS, FIRST_RETRY_MS];
    for (;;) {
      const now = await new Promise(requestAnimationFrame);
      if (run !== this.#run) return;
      if (now - last < SHORTEST_STEP_MS) continue;
      stepMs += 0.3 * (clamp(now - last, 0, LONGEST_STEP_MS) - stepMs);
      last = now;
      const wait = () => (task.showsProgress ? show("", "") : show("waiting", "Skulk is working…"));
      const slow = setTimeout(wait, SLOW_MS);
      const failure = await task.advance(stepMs / 1000).then(() => "", describe);
      clearTimeout(slow);
      show(failure && "failure", failure);
      if (failure) await new Promise((resolve) => setTimeout(resolve, retryMs));
      retryMs = failure ? Math.min(1.5 * retryMs, LAST_RETRY_MS) : FIRST_RETRY_MS;
    }
  }
}

function describe(error: unknown): string {
  if (hasCode(error, "CANCELLED")) return "";
  const message = messageOf(error).replace(/\.$/, "");
  return hasCode(error, "UNAVAILABLE") ? `${message}. Trying again…` : message;
}

import type { Job, JobState } from "../api/messages";

const NAMES: Record<JobState, string> = {
  JOB_STATE_QUEUED: "Queued",
  JOB_STATE_RUNNING: "Running",
  JOB_STATE_SUCCEEDED: "Succeeded",
  JOB_STATE_FAILED: "Failed",
  JOB_STATE_CANCELLED: "Cancelled",
};

export function hasEnded({ state }: Job): boolean {
  return state !== "JOB_STATE_QUEUED" && state !== "JOB_STATE_RUNNING";
}

export function stateOf({ state, progress }: Job): string {
  const percent = state === "JOB_STATE_RUNNING" ? `, ${Math.floor(100 * progress)}%` : "";
  return NAMES[state] + percent;
}

export type Status = { code: string; message: string };

/** A call that failed, with gRPC's name for the cause. */
export class ApiError extends Error {
  readonly code: string;

  constructor({ code, message }: Status) {
    super(message);
    this.code = code;
  }
}

export function unreachable(): ApiError {
  return new ApiError({ code: "UNAVAILABLE", message: "The server is out of reach." });
}

export function hasCode(error: unknown, code: string): error is ApiError {
  return error instanceof ApiError && error.code === code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

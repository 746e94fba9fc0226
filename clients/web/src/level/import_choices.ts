import type { ImportOptions, Part } from "../api/messages";

/** Each role, with its option and its name. */
export const ROLES: Record<string, { option: string; name: string }> = {
  PART_ROLE_WALLS: { option: "walls", name: "Walls" },
  PART_ROLE_MOVEMENT_ONLY: { option: "movementOnly", name: "Glass" },
  PART_ROLE_SIGHT_ONLY: { option: "sightOnly", name: "Foliage" },
  PART_ROLE_LOW_COVER: { option: "lowCover", name: "Low cover" },
  PART_ROLE_DOORS: { option: "doors", name: "Doors" },
  PART_ROLE_FLOORS: { option: "floors", name: "Floor" },
  PART_ROLE_ROUTES: { option: "routes", name: "Patrols" },
  PART_ROLE_POINTS: { option: "points", name: "Points" },
  PART_ROLE_REGIONS: { option: "regions", name: "Regions" },
  PART_ROLE_IGNORE: { option: "ignore", name: "Left out" },
};

/** What the visitor has said of a file, as the options of an import. */
export class ImportChoices {
  /** All but the roles. An empty one is left to the server. */
  readonly values = new Map<string, string | number>();
  readonly #roles = new Map<string, string>();
  readonly #legend = new Map<string, string>();

  assign(part: Part, role: string, parts: Part[]): void {
    // A grid's symbol may be *, which as a name would stand for every part.
    if (part.kind === "symbol") {
      this.#legend.set(part.name, role);
      return;
    }
    // Choosing any part for a role drops the guesses of that role, so those are chosen too.
    for (const each of [part, ...parts.filter((other) => other.role === role)]) {
      this.#roles.set(`${each.kind}:${each.name}`, role);
    }
  }

  roleOf({ kind, name, role }: Part): string {
    return (
      (kind === "symbol" ? this.#legend.get(name) : this.#roles.get(`${kind}:${name}`)) ?? role
    );
  }

  /** Another level of the same file has other parts. */
  forgetRoles(): void {
    this.#roles.clear();
    this.#legend.clear();
  }

  get options(): ImportOptions {
    const options: ImportOptions = Object.fromEntries([...this.values].filter(([, v]) => v !== ""));
    for (const [role, { option }] of Object.entries(ROLES)) {
      options[option] = [...this.#roles].filter(([, each]) => each === role).map(([name]) => name);
    }
    return { ...options, legend: Object.fromEntries(this.#legend) };
  }
}

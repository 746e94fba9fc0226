import type { Gateway } from "../api/gateway";
import type { Observer, Patrol, Stance, View } from "../api/messages";
import type { Level } from "../level/level";

/** What the patrols see together, at each step. */
export function viewsOf(gateway: Gateway, level: Level, patrols: Patrol[], stance?: Stance) {
  return level.using(gateway, async (levelId) => {
    const request = { levelId, scenario: { patrols, switches: level.switches }, stance };
    const views: View[] = [];
    for await (const { view } of gateway.stream("VisibilityService/StreamViews", request)) {
      if (!view) throw new Error("The view is too intricate to draw. Shorten the range.");
      views.push(view);
    }
    return views;
  });
}

export async function viewOf(gateway: Gateway, level: Level, who: Observer[], stance: Stance) {
  const patrols = who.map(({ position, heading, cone }) => ({
    route: { points: [position] },
    headings: [heading],
    cone,
  }));
  return (await viewsOf(gateway, level, patrols, stance))[0];
}

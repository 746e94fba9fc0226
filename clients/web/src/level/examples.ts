import manor from "../../../../examples/manor.txt";
import warehouse from "../../../../examples/warehouse.json";
import museum from "../../levels/museum.json";
import type { Gateway } from "../api/gateway";
import type { ImportOptions } from "../api/messages";
import { inspect } from "./importing";
import { Level } from "./level";

const EMPTY_ROOM = '{"frame": {"units": "m"}, "floors": {"rect": [[0, 0], [40, 24]]}}';

export const EXAMPLES: Record<string, { text: string; options?: ImportOptions }> = {
  Museum: { text: museum },
  Warehouse: { text: warehouse },
  Manor: { text: manor, options: { legend: { "+": "PART_ROLE_DOORS" } } },
  "Empty room": { text: EMPTY_ROOM },
};

export async function readExample(gateway: Gateway, name: string): Promise<Level> {
  const { text, options } = EXAMPLES[name];
  const { definition, problem } = await inspect(gateway, [new File([text], name)], options);
  if (!definition) throw new Error(problem);
  return new Level(name, definition);
}

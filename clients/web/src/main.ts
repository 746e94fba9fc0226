import { readExample } from "./level/examples";
import { Level } from "./level/level";
import { Page } from "./page";
import { Playground } from "./playground";
import { recall } from "./ui/storage";

let playground: Playground | undefined;

const page = new Page((level) => {
  if (playground) playground.open(level);
  else playground = new Playground(page, level);
});

/** The level that this tab showed before it was reloaded. */
function lastLevel(): Level | undefined {
  try {
    const { name, definition } = JSON.parse(recall("sessionStorage", "level"));
    return new Level(name, definition);
  } catch {
    return undefined;
  }
}

page.runner.start({
  async advance() {
    const level = lastLevel() ?? (await readExample(page.connection.gateway, "Museum"));
    playground ??= new Playground(page, level);
  },
});

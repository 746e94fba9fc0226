import { toBase64 } from "../api/bytes";
import type { Gateway } from "../api/gateway";
import type { ImportOptions, Inspection, SourceFile } from "../api/messages";

// The gateway takes 64 MiB, and base64 adds a third.
const MOST_MIB = 47;
// Of files that come together, the level's is the first that matches the earliest of these.
const LEVEL_FILES = [/\.(world)$/i, /\.(tmx|tmj|ldtk|gltf|glb|obj)$/i, /\.(json|svg|geojson)$/i];

/** Puts the level's own file first. */
export function levelFileFirst(files: File[]): File[] {
  const rank = ({ name }: File) => [...LEVEL_FILES, /^/].findIndex((type) => type.test(name));
  return [...files].sort((a, b) => rank(a) - rank(b));
}

/**
 * What the server makes of the first file. A browser tells no paths, so each other file is sent
 * once the server has asked for one of its name.
 */
export async function inspect(
  gateway: Gateway,
  [main, ...others]: File[],
  options: ImportOptions = {},
): Promise<Inspection> {
  const files: SourceFile[] = [];
  let bytes = 0;
  let wanted = [{ path: main.name, file: main }];
  for (;;) {
    for (const { path, file } of wanted) {
      bytes += file.size;
      if (bytes > MOST_MIB * 2 ** 20) {
        throw new Error(`A page can send ${MOST_MIB} MiB. Use "skulk level convert" first.`);
      }
      files.push({ path, content: await toBase64(file) });
    }
    const request = { files, options, withDefinition: true };
    const inspection = await gateway.call("ImportService/InspectFiles", request);
    wanted = inspection.missingFiles.flatMap((path) => {
      const name = path.split("/").pop()?.toLowerCase();
      const file = others.find((other) => other.name.toLowerCase() === name);
      return file && !files.some((sent) => sent.path === path) ? [{ path, file }] : [];
    });
    if (wanted.length === 0) return inspection;
  }
}

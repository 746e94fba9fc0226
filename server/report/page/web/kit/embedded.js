// Reads what document.cc packed into the page.

/** @import {Part} from "./types.js" */

/** @param {string} id */
function inflate(id) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate")));
}

/** @returns {Promise<unknown>} */
export function readData(id = "data") {
  return inflate(id).json();
}

/** @param {Part} part */
export async function readNumbers(part) {
  const bytes = new Uint8Array(await inflate(`part-${part}`).arrayBuffer());
  let at = 0;
  const next = () => {
    let bits = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = bytes[at++];
      bits |= (byte & 0x7f) << shift;
      if (!(byte & 0x80)) return (bits >>> 1) ^ -(bits & 1);
    }
  };
  const numbers = new Int32Array(next());
  const period = next();
  for (let i = 0; i < numbers.length; i++) {
    numbers[i] = next() + (i < period ? 0 : numbers[i - period]);
  }
  return numbers;
}

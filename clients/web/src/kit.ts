// What the playground shares with the report.

export { colourAlong, cssColour } from "../../../server/report/page/web/kit/colours.js";
export { html, svg } from "../../../server/report/page/web/kit/dom.js";
export { gripOf, pixelIn, wheelPixels } from "../../../server/report/page/web/kit/gestures.js";
export {
  amount,
  clamp,
  counted,
  percentage,
  roundDownToNice,
  seconds,
} from "../../../server/report/page/web/kit/numbers.js";
export { boxAround, middleOf } from "../../../server/report/page/web/kit/plane.js";

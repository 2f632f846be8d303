// The photo's pixels in the browser. A canvas holds no metadata, so nothing made here has a place or a date.
import { create } from "./viewer.js";

const wholeBox = ([width, height]) => [0, 0, width, height];

/** A photo as pictures that each lie on a box of it, later ones on top. */
export class Pixels {
  constructor(size, parts) {
    Object.assign(this, { size, parts });
  }

  /** Null for a file that the browser cannot decode, or would decode otherwise than the server. */
  static async fromFile(file) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (isCutShort(bytes) || isHdr(bytes)) return null;
    const image = await createImageBitmap(file).catch(() => null);
    const size = image && [image.width, image.height];
    return size && Math.min(...size) >= 32 ? new Pixels(size, [{ image, box: wholeBox(size) }]) : null;
  }

  static async fromSaved(parts) {
    const load = async ({ url, box }) => ({ image: await loadImage(url), box });
    return new Pixels(parts[0].box.slice(2), await Promise.all(parts.map(load)));
  }

  /** `matrix` leads from the photo to a canvas of `size`. */
  draw({ size, matrix }) {
    const context = blankCanvas(size);
    context.fillRect(0, 0, ...size); // transparent pixels count as black
    context.setTransform(...matrix);
    for (const { image, box: [left, top, right, bottom] } of this.parts) {
      const shrink = image.width / ((right - left) * Math.hypot(matrix[0], matrix[1]));
      context.drawImage(halved(image, shrink), left, top, right - left, bottom - top);
    }
    return context.canvas;
  }

  /** A box of the photo, by default all of it, at most `longest` pixels each way. */
  cut(longest, box = wholeBox(this.size)) {
    const [left, top, right, bottom] = box;
    const factor = Math.min(1, longest / Math.max(right - left, bottom - top));
    const size = [right - left, bottom - top].map((side) => Math.max(32, Math.round(side * factor)));
    const [x, y] = [size[0] / (right - left), size[1] / (bottom - top)];
    return this.draw({ size, matrix: [x, 0, 0, y, -left * x, -top * y] });
  }

  /** Enough to draw every picture again: the whole photo, and the surroundings of `box` more finely. */
  saved([left, top, right, bottom]) {
    const margin = Math.round(0.12 * Math.max(right - left, bottom - top));
    const around = [left - margin, top - margin, right + margin, bottom + margin];
    const boxes = [wholeBox(this.size), around.map((edge, index) => Math.min(Math.max(edge, 0), this.size[index % 2]))];
    return boxes.map((box, index) => ({ box, url: jpeg(this.cut(index ? 1280 : 1024, box), 0.88) }));
  }
}

export const jpeg = (canvas, quality) => canvas.toDataURL("image/jpeg", quality);

export function loadImage(src) {
  return new Promise((resolve, reject) => {
    const image = create("img", { onload: () => resolve(image), onerror: reject, src });
  });
}

export function blankCanvas([width, height]) {
  const context = create("canvas", { width, height }).getContext("2d", { willReadFrequently: true });
  context.imageSmoothingQuality = "high";
  return context;
}

/** Firefox shrinks in one coarse step, and its aliasing would pass for grain or spots. */
function halved(image, shrink) {
  if (shrink <= 2 || !navigator.userAgent.includes("Firefox")) return image;
  const half = blankCanvas([Math.ceil(image.width / 2), Math.ceil(image.height / 2)]);
  half.drawImage(image, 0, 0, half.canvas.width, half.canvas.height);
  return halved(half.canvas, shrink / 2);
}

/** A browser shows as much as there is of a JPEG or PNG without its end. The server tells whether pixels are missing. */
function isCutShort(bytes) {
  if (bytes[0] === 0x89) return !new TextDecoder("latin1").decode(bytes).includes("IEND");
  if (bytes[0] !== 0xff || bytes[1] !== 0xd8) return false;
  let at = 2;
  while (at < bytes.length && bytes[at + 1] !== 0xda) at += 2 + 256 * bytes[at + 2] + bytes[at + 3];
  while ((at = bytes.indexOf(0xff, at + 1)) > 0) if (bytes[at + 1] === 0xd9) return false;
  return true;
}

/** Each browser maps PQ and HLG to the screen in its own way. */
const isHdr = (bytes) => /colrnclx\0.\0[\x10\x12]/s.test(new TextDecoder("latin1").decode(bytes.subarray(0, 8192)));

// A slot's answer as markup, and the five pictures of the gallery.
import { blankCanvas, jpeg, loadImage } from "./pixels.js";
import { dated, language, text } from "./shared.js";
import { create } from "./viewer.js";

/** The result's form, with its layers filled in, and the pictures that `wanted` selects. */
export function resultForm(slot, wanted = ".marks img, .heatmap img") {
  const form = create("template", { innerHTML: slot.answer.html[language] }).content.firstElementChild;
  for (const layer of form.querySelectorAll("[data-layer]")) layer.innerHTML = slot.answer.layers[layer.dataset.layer];
  for (const image of form.querySelectorAll(wanted)) image.src = slot.pictures[image.dataset.picture];
  return document.adoptNode(form);
}

/** Each still of the markup as one file, at the size of its frame. */
export async function galleryOf({ answer, pixels }, form) {
  const picture = async (figure) => {
    const name = figure.dataset.still;
    const frame = answer.frames[name === "photo" ? "photo" : "crop"];
    const context = blankCanvas(frame.size);
    if (name !== "mask") context.drawImage(pixels.draw(frame), 0, 0);
    if (name === "cutout") context.globalCompositeOperation = "destination-out";
    const svg = figure.querySelector("svg");
    if (svg) context.drawImage(await rasterized(svg, frame.size), 0, 0);
    if (name === "mask") makeTwoLevel(context);
    const isPng = name === "mask" || name === "cutout";
    const url = isPng ? context.canvas.toDataURL() : jpeg(context.canvas, 0.92);
    return { image: { url, orig_name: dated(name, isPng ? "png" : "jpg") }, caption: figure.querySelector("figcaption").textContent };
  };
  return Promise.all([...form.querySelectorAll("[data-still]")].map(picture));
}

function rasterized(svg, [width, height]) {
  const copy = svg.cloneNode(true);
  for (const [name, value] of Object.entries({ width, height, fill: "none", "stroke-width": 4 })) copy.setAttribute(name, value);
  return loadImage(`data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`);
}

function makeTwoLevel(context) {
  const image = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  image.data.forEach((value, index) => (image.data[index] = value > 127 || index % 4 === 3 ? 255 : 0));
  context.putImageData(image, 0, 0);
}

/** A plain picture that can be enlarged, by keyboard too. */
export function pictureFigure(image, ...more) {
  const enlarge = create("button", { type: "button", className: "enlarge" }, `⤢ ${text("result.enlarge")}`);
  enlarge.dataset.enlarge = "";
  return create("figure", {}, create("div", { className: "stage" }, image), enlarge, ...more);
}

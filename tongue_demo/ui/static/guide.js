// The guide: its pictures, the teacher's atlas, and the links that lead to an entry.
import { pictureFigure } from "./result.js";
import { address, isShowing, language, settings } from "./shared.js";
import { create } from "./viewer.js";

// On the document, since Gradio mounts the guide only when its tab first opens.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href^='#guide-']");
  if (!link) return;
  event.preventDefault();
  for (let frames = 0; frames < 600; frames++) {
    const entry = document.querySelector(link.hash);
    if (entry && isShowing(entry)) {
      entry.focus({ preventScroll: true });
      return entry.scrollIntoView();
    }
    await new Promise(requestAnimationFrame);
  }
});

export function guide(root) {
  root.addEventListener("toggle", ({ target }) => target.open && fillAtlas(target), true);
  return () => {
    for (const image of root.querySelectorAll("img[data-example]")) image.src = address(`examples/${image.dataset.example}`);
  };
}

function fillAtlas(details) {
  const [feature, label] = details.dataset.atlas.split(" ");
  const figure = ({ id, names }) => {
    const image = create("img", { loading: "lazy", src: address(`examples/${id}/thumbnail`), alt: names[language] });
    image.dataset.large = address(`examples/${id}/picture`);
    return pictureFigure(image, create("figcaption", {}, names[language]));
  };
  details.querySelector(".stills").replaceChildren(...settings.examples.filter(({ labels }) => labels[feature] === label).map(figure));
}

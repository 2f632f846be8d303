// The first tab: one photo, its readings, marks and heatmaps.
import { Picker, onPaste, button } from "./picker.js";
import { galleryOf, resultForm } from "./result.js";
import { download, inTab, isShowing, language, onActions, reveal, settings, text } from "./shared.js";
import { Slot } from "./slot.js";
import { choicesIn, create, enlarge, listen, show } from "./viewer.js";

let slot;
let renderReviewer = () => {};

export function read(root, trigger) {
  const find = (selector) => root.querySelector(selector);
  let shown = {}; // the answer and language that are on the screen
  const asked = new WeakMap(); // per answer, how each request for LayerCAM stands

  slot = new Slot("read", (cause) => {
    render();
    if (cause === "answered" || slot.state === "failed") reveal(find("#outcome"));
  });
  const picker = new Picker(root, () => root, slot, () => {
    inTab.set("choices", null);
    requestAnimationFrame(() => reveal(find("#outcome"), "nearest"));
  });

  function render() {
    picker.render();
    find(".privacy").textContent = text("page.privacy", { limit: settings.limit / 1e6 });
    find(".examples-title").textContent = text(settings.examples[0].synthetic ? "page.examples" : "page.own_examples");
    find(".steps").hidden = picker.current < 0;
    find(".steps b").textContent = `${settings.examples[picker.current]?.names[language]} (${picker.current + 1}/${settings.examples.length})`;
    find(".actions").hidden = !slot.answer;
    for (const action of ["report", "json"]) find(`[data-action=${action}]`).hidden = slot.state !== "read";
    // Its height stays while the next one is on its way, so that the page does not jump.
    find("#result").style.minHeight = slot.isBusy ? `${find("#result").offsetHeight}px` : "";
    renderReviewer();
    if (shown.answer !== slot.answer || shown.language !== language) renderResult();
  }

  async function renderResult() {
    const current = (shown = { answer: slot.answer, language });
    setGallery([]);
    find("#result").replaceChildren();
    if (slot.state !== "read") return;
    const form = find("#result").appendChild(resultForm(slot));
    show(form, inTab.get("choices") ?? {});
    listen(form, () => {
      inTab.set("choices", choicesIn(form));
      renderLayerCam(form);
    });
    renderLayerCam(form);
    const enlarged = document.querySelector("dialog.enlarged figure");
    if (enlarged && isShowing(root)) enlarge(form.querySelector(enlarged.matches(".heatmap") ? ".heatmap" : ".marks"));
    await new Promise((resolve) => setTimeout(resolve, 80)); // the large pictures wait until the result is drawn
    const gallery = current === shown && (await galleryOf(slot, form));
    if (current === shown) setGallery(gallery);
  }

  function setGallery(pictures) {
    window.tongue.gallery = pictures;
    root.classList.toggle("has-gallery", pictures.length > 0);
    trigger("change");
  }

  /** LayerCAM needs the network again, so each feature's is fetched when it is first wanted. */
  function renderLayerCam(form) {
    const { answer } = slot;
    const { method, feature } = choicesIn(form);
    const layers = form.querySelector(".heatmap [data-layer]");
    layers.innerHTML = [answer.layers.heat, ...Object.values(answer.layercam ?? {})].join("");
    show(form);
    if (method !== "layercam" || answer.layercam?.[feature]) return;
    const requests = asked.get(answer) ?? asked.set(answer, {}).get(answer);
    const caption = form.querySelector(".heatmap figcaption");
    const again = () => slot.answer === answer && renderLayerCam(find("#result form"));
    if (requests[feature] === "failed") {
      delete requests[feature];
      return caption.replaceChildren(text("failures.layercam"), " ", Object.assign(button("", text("page.retry")), { onclick: again }));
    }
    caption.textContent = text("page.computing");
    requests[feature] ??= slot.addLayerCam(feature).catch(() => (requests[feature] = "failed")).then(again);
  }

  function step(by) {
    const { examples } = settings;
    picker.takeExample(examples[(picker.current + by + examples.length) % examples.length].id);
  }

  function saveReport() {
    const form = resultForm(slot, "img");
    form.prepend(create("p", { className: "note" }, new Date().toLocaleString(language)));
    download("reading", "html", settings.reports[language].replace("<!--result-->", () => form.outerHTML));
  }

  onActions(root, {
    previous: () => step(-1),
    next: () => step(1),
    report: saveReport,
    json: () => download("reading", "json", JSON.stringify(slot.answer.data, null, 1)),
    clear() {
      inTab.set("choices", null);
      slot.clear();
      find("input[type=file]").focus();
    },
  });
  onPaste(root, () => picker);
  addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isTaken = event.altKey || event.metaKey || event.target.closest?.("input:not([type=file]), select, [role=tab], #gallery, .webcam");
    if (by && picker.current >= 0 && isShowing(root) && !isTaken && !document.querySelector("#gallery .preview")) step(by);
  });
  root.addEventListener("click", ({ target }) => target.closest(".to-guide") && trigger("select"));
  return () => {
    shown = {};
    render();
  };
}

/** The choice of route and segmenter stays when one of them fails, so that it can be undone. */
export function reviewer(root) {
  root.addEventListener("change", ({ target }) => slot.retry({ [target.name]: target.value }));
  return (renderReviewer = () => {
    const form = root.querySelector("form");
    form.hidden = !slot?.source;
    for (const [name, value] of Object.entries(slot?.options ?? {})) form.elements[name].value = value;
  });
}

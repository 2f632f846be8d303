// Chooses which layers of a result show. The page and the saved report share it, and it makes no request.
const METHODS = { gradcam: "Grad-CAM", layercam: "LayerCAM" };

export function create(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const captionsOf = (figure) => JSON.parse(figure.querySelector("figcaption").dataset.captions);

/** The layer and its caption change together, so neither can be left under the other. */
export function showHeat(figure, { feature, label, method = "gradcam" }) {
  const captions = captionsOf(figure)[feature];
  label = label in captions ? label : captions.first;
  for (const layer of figure.querySelectorAll("[data-heat]")) {
    layer.toggleAttribute("hidden", layer.dataset.heat !== `${method} ${feature} ${label}`);
  }
  Object.assign(figure.dataset, { shown: feature, label, method });
  figure.querySelector("figcaption").textContent = `${METHODS[method]} · ${captions[label][1]}`;
  return label;
}

export function showMarks(root, names) {
  for (const mark of root.querySelectorAll("[data-mark]")) mark.toggleAttribute("hidden", !names.includes(mark.dataset.mark));
}

export function choicesIn(form) {
  const data = new FormData(form);
  return { ...Object.fromEntries(data), marks: data.getAll("mark") };
}

/** Set the controls and the layers of a result's form. Choices that are left out stay as they are. */
export function show(form, changes = {}) {
  const choices = { ...choicesIn(form), ...changes };
  const figure = form.querySelector(".heatmap");
  const label = showHeat(figure, choices);
  const classes = form.querySelector(".classes span");
  if (classes.dataset.of !== choices.feature) {
    const { first: _, ...labels } = captionsOf(figure)[choices.feature];
    const radio = ([value, [name]]) => create("label", {}, create("input", { type: "radio", name: "label", value }), name);
    classes.replaceChildren(...Object.entries(labels).map(radio));
    classes.dataset.of = choices.feature;
  }
  for (const name of ["feature", "method", "opacity"]) form.elements[name].value = choices[name];
  form.elements.label.value = label;
  for (const box of form.elements.mark) box.checked = choices.marks.includes(box.value);
  for (const row of form.querySelectorAll("tr[data-feature]")) row.classList.toggle("current", row.dataset.feature === choices.feature);
  figure.style.setProperty("--opacity", choices.opacity);
  showMarks(form.querySelector(".marks"), choices.marks);
}

export function listen(form, changed = () => {}) {
  const change = (changes) => {
    show(form, changes);
    changed();
  };
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => change(target.name === "feature" ? { label: null } : {}));
  form.addEventListener("click", ({ target }) => {
    const row = target.closest("tr[data-feature]");
    if (!row || target.closest("a")) return;
    change({ feature: row.dataset.feature, label: null });
    form.querySelector(".heatmap").scrollIntoView({ behavior: "smooth", block: "nearest" });
  });
}

/** Fill the screen with a copy of a figure. Any click, or Escape, closes it. */
export function enlarge(figure) {
  const dialog = document.querySelector("dialog.enlarged") ?? create("dialog", { className: "td enlarged" });
  const copy = figure.cloneNode(true);
  copy.querySelector("[data-enlarge]")?.remove();
  for (const image of copy.querySelectorAll("img[data-large]")) image.src = image.dataset.large;
  dialog.replaceChildren(copy, create("button", { className: "close", ariaLabel: "Close · 关闭" }, "×"));
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  if (!dialog.open) document.body.appendChild(dialog).showModal();
}

document.addEventListener("click", ({ target }) => {
  const figure = target.closest("[data-enlarge], .stage")?.closest("figure");
  if (figure && !figure.closest("dialog")) enlarge(figure);
});

export function runReport(form) {
  show(form, { method: "gradcam" });
  listen(form);
  // Paper has no controls, so it gets every feature's heatmap.
  const sheet = create("div", { className: "stills in-print" });
  for (const { value: feature } of form.elements.feature.options) {
    showHeat(sheet.appendChild(form.querySelector(".heatmap").cloneNode(true)), { feature });
  }
  addEventListener("beforeprint", () => form.querySelector(".stills").after(sheet));
  addEventListener("afterprint", () => sheet.remove());
}

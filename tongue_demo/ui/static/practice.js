// Practice. The key is the teacher's sheet, or what a picture was made to show, and never the model's reading.
import { renderStatus } from "./picker.js";
import { pictureFigure, resultForm } from "./result.js";
import { address, className, download, featureKeys, featureName, onActions, onDevice, reveal, settings, text } from "./shared.js";
import { Slot } from "./slot.js";
import { create, showHeat } from "./viewer.js";

const COMES_BACK_AFTER = 3; // other photos

export function practice(root) {
  const find = (selector) => root.querySelector(selector);
  const photos = new Map(settings.practice.map((each) => [each.id, each]));
  const keyed = featureKeys().filter((feature) => settings.practice.some(({ labels }) => feature in labels));
  const keyName = settings.practice[0].synthetic ? "synthetic" : "sheet";
  const fresh = () => ({ chosen: keyed, score: {}, queue: [] });
  let saved = onDevice.get(`practice-${keyName}`) ?? fresh();
  let photo, answers, checked, explained;
  const slot = new Slot(null, () => renderPicture());

  const askedOf = ({ labels }) => saved.chosen.filter((feature) => feature in labels);
  const keep = () => onDevice.set(`practice-${keyName}`, saved);

  /** The head of the queue is the photo on the screen, until it is answered. */
  function next() {
    const canAsk = (id) => photos.has(id) && askedOf(photos.get(id)).length > 0;
    saved.queue = saved.queue.filter(canAsk);
    if (saved.queue.length <= COMES_BACK_AFTER) {
      saved.queue.push(...shuffled([...photos.keys()].filter((id) => canAsk(id) && !saved.queue.includes(id))));
    }
    [photo, answers, checked] = [photos.get(saved.queue[0]), {}, false];
    keep();
    slot.clear();
  }

  function check() {
    const missed = askedOf(photo).filter((feature) => answers[feature] !== photo.labels[feature]);
    for (const feature of askedOf(photo)) {
      const [right, asked] = saved.score[feature] ?? [0, 0];
      saved.score[feature] = [right + !missed.includes(feature), asked + 1];
    }
    saved.queue.shift();
    if (missed.length) saved.queue.splice(COMES_BACK_AFTER, 0, photo.id);
    [checked, explained] = [true, missed[0] ?? askedOf(photo)[0]];
    keep();
    slot.chooseExample(photo.id);
  }

  function render() {
    find(".intro").textContent = text(`practice.intro_${keyName}`);
    const box = (value) => create("label", {}, create("input", { type: "checkbox", name: "chosen", value, checked: saved.chosen.includes(value) }), featureName(value));
    find(".chosen fieldset").replaceChildren(...keyed.map(box));
    renderExercise();
  }

  function renderExercise() {
    const submit = create("button", { className: "primary" }, text(checked ? "practice.next" : "practice.check"));
    find(".questions").replaceChildren(...(photo ? [...askedOf(photo).map(question), submit] : [text("practice.choose")]));
    renderPicture();
    const row = ([feature, [right, asked]]) =>
      create("tr", {}, create("th", { scope: "row" }, featureName(feature)), create("td", {}, `${right} / ${asked}`), create("td", {}, `${Math.round((100 * right) / asked)}%`));
    find(".score tbody").replaceChildren(...scores().map(row));
  }

  function question(feature) {
    const radio = (value) =>
      create("label", {}, create("input", { type: "radio", name: feature, value, required: true, disabled: checked, checked: answers[feature] === value }), className(feature, value));
    const made = create("fieldset", {}, create("legend", {}, featureName(feature)), ...Object.keys(settings.texts.en.features[feature].classes).map(radio));
    made.dataset.question = feature;
    if (!checked) return made;
    const outcome = answers[feature] === photo.labels[feature] ? "right" : "wrong";
    const key = text(`practice.key_${keyName}`, { label: className(feature, photo.labels[feature]) });
    const explain = create("button", { type: "button", onclick: () => showWhere(feature) }, text("practice.where"));
    made.append(create("p", { className: outcome }, create("b", {}, text(`practice.${outcome}`)), ` ${key} `, explain), create("p", { className: "note model" }));
    return made;
  }

  function showWhere(feature) {
    explained = feature;
    renderPicture();
    reveal(find(".shown .heatmap") ?? find(".shown"), "nearest");
  }

  function renderPicture() {
    if (!find(".shown")) return;
    renderStatus(find(".status"), slot);
    if (slot.state !== "read") {
      const image = photo && create("img", { src: address(`examples/${photo.id}/picture`), alt: text("practice.picture"), loading: "lazy" });
      return find(".shown").replaceChildren(photo ? pictureFigure(image) : "");
    }
    const form = resultForm(slot);
    showHeat(form.querySelector(".heatmap"), { feature: explained, label: photo.labels[explained] === "absent" ? null : photo.labels[explained] });
    for (const note of root.querySelectorAll("[data-question] .model")) {
      note.replaceChildren(`${text("practice.model")} `, ...form.querySelector(`[data-feature=${note.parentNode.dataset.question}] .reading`).childNodes);
    }
    find(".shown").replaceChildren(create("div", { className: "pair" }, form.querySelector(".marks"), form.querySelector(".heatmap")), create("p", { className: "note" }, text("practice.drawn_by")));
  }

  const scores = () => featureKeys().filter((feature) => feature in saved.score).map((feature) => [feature, saved.score[feature]]);

  root.addEventListener("change", ({ target }) => {
    if (target.name !== "chosen") return void (answers[target.name] = target.value);
    saved.chosen = [...root.querySelectorAll("[name=chosen]:checked")].map(({ value }) => value);
    next();
    renderExercise();
  });
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    checked ? next() : check();
    renderExercise();
    find(checked ? ".questions .primary" : ".questions input")?.focus({ preventScroll: true });
    reveal(find(".exercise"));
  });
  onActions(root, {
    retry: () => slot.retry(),
    cancel: () => slot.clear(),
    save() {
      const rows = [["result.feature", "practice.right_column", "practice.asked_column"].map((key) => text(key)), ...scores().map(([feature, counts]) => [featureName(feature), ...counts])];
      download("practice", "csv", `\ufeff${rows.join("\r\n")}\r\n`);
    },
    reset() {
      saved = fresh();
      next();
      render();
    },
  });
  next();
  return render;
}

function shuffled(items) {
  return items.map((item) => [Math.random(), item]).sort(([one], [other]) => one - other).map(([, item]) => item);
}

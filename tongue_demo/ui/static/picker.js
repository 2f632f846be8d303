// The ways to choose a photo for a slot, and what is said while it is on its way.
import { jpeg } from "./pixels.js";
import { address, isShowing, language, onActions, settings, text } from "./shared.js";
import { create } from "./viewer.js";
import { takePhoto } from "./webcam.js";

const PER_PAGE = 24;

export const button = (action, label) => {
  const made = create("button", { type: "button" }, label);
  made.dataset.action = action;
  return made;
};

/** `find` gives the picker's element, which is replaced when the language changes. */
export class Picker {
  page = 0;

  constructor(root, find, slot, chosen = () => {}) {
    Object.assign(this, { find, slot, chosen });
    const on = (type, listener) => root.addEventListener(type, (event) => find().contains(event.target) && listener(event));
    on("change", ({ target }) => {
      if (target.type !== "file") return;
      this.takeFile(target.files[0]);
      target.value = "";
    });
    on("dragover", (event) => event.preventDefault());
    on("drop", (event) => {
      event.preventDefault();
      this.takeFile(event.dataTransfer.files[0]);
    });
    const actions = {
      example: (target) => this.takeExample(target.closest("button").value),
      webcam: () => takePhoto((file) => this.takeFile(file)),
      earlier: () => this.turnPage(-1),
      later: () => this.turnPage(1),
      cancel: () => slot.clear(),
      retry: () => slot.retry(),
    };
    onActions(root, actions, find);
  }

  get current() {
    return settings.examples.findIndex(({ id }) => id === this.slot.source?.question.example);
  }

  takeFile(file) {
    if (!file) return;
    this.slot.chooseFile(file);
    this.chosen();
  }

  takeExample(id) {
    this.slot.chooseExample(id);
    this.page = Math.floor(this.current / PER_PAGE);
    this.chosen();
  }

  turnPage(step) {
    const pages = Math.ceil(settings.examples.length / PER_PAGE);
    this.page = (this.page + step + pages) % pages;
    this.render();
  }

  render() {
    const root = this.find();
    const [grid, pages] = [root.querySelector(".examples"), root.querySelector(".pages")];
    const first = this.page * PER_PAGE;
    const shown = settings.examples.slice(first, first + PER_PAGE);
    if (grid.dataset.page !== `${this.page}`) grid.replaceChildren(...shown.map(exampleButton));
    grid.dataset.page = this.page;
    [...grid.children].forEach((each, index) => each.setAttribute("aria-current", first + index === this.current));
    pages.hidden = settings.examples.length <= PER_PAGE;
    pages.querySelector("span").textContent = `${first + 1}–${first + shown.length} / ${settings.examples.length}`;
    root.querySelector("[data-action=webcam]").hidden = !navigator.mediaDevices;
    renderStatus(root.querySelector(".status"), this.slot);
  }
}

function exampleButton({ id, names }) {
  const image = create("img", { src: address(`examples/${id}/thumbnail`), alt: "", loading: "lazy" });
  const made = Object.assign(button("example", image), { value: id, title: names[language] });
  made.append(create("span", {}, names[language]));
  return made;
}

export function renderStatus(status, slot) {
  const notice = (message, ...more) => create("p", { className: "notice", role: "alert" }, message, " ", ...more);
  status.dataset.state = slot.state;
  if (slot.isBusy) {
    // The same button stays through every step, or a click on it could fall between two of them.
    if (!status.querySelector(".progress")) status.replaceChildren(create("p", { className: "progress" }, create("span"), button("cancel", text("page.cancel"))));
    status.querySelector("span").textContent = text(`page.${slot.state}`);
  } else if (slot.state === "failed") {
    const again = slot.source ? [button("retry", text("page.retry"))] : [];
    status.replaceChildren(notice(text(`failures.${slot.failure}`, { limit: settings.limit / 1e6 }), ...again));
  } else if (slot.state === "refused") {
    const preview = slot.pixels ? [create("img", { className: "preview", src: jpeg(slot.pixels.cut(320), 0.8), alt: text("result.preview") })] : [];
    status.replaceChildren(create("div", { className: "refusal" }, ...preview, notice(slot.answer.error[language])));
  } else {
    status.replaceChildren();
  }
}

/** A pasted photo goes to the picker that `which` names, while `root` is on the screen. */
export function onPaste(root, which) {
  addEventListener("paste", ({ clipboardData }) => isShowing(root) && which().takeFile(clipboardData.files[0]));
}

// The second tab: two photos side by side.
import { Picker, onPaste } from "./picker.js";
import { resultForm } from "./result.js";
import { featureKeys, featureName, language, onActions, reveal, text } from "./shared.js";
import { Slot } from "./slot.js";
import { create, showHeat } from "./viewer.js";

const SIDES = ["first", "second"];

export function compare(root) {
  const find = (selector) => root.querySelector(selector);
  let layer = "marks";
  const slots = SIDES.map(
    (side) =>
      new Slot(side, (cause) => {
        render();
        const bothRead = slots.every(({ state }) => state === "read");
        if (cause === "answered" && bothRead) reveal(find("#comparison"));
        else if (cause !== "restored") reveal(find(`#${side} .status`), "nearest");
      }),
  );
  const pickers = SIDES.map((side, index) => new Picker(root, () => find(`#${side}`), slots[index]));

  function render() {
    pickers.forEach((picker) => picker.render());
    const forms = slots.map((slot) => (slot.state === "read" ? resultForm(slot) : null));
    find(".controls").hidden = !slots.some(({ answer }) => answer);
    find("[name=layer]").value = layer;
    find(".figures").replaceChildren(...forms.map(figureOf));
    const marks = forms.every(Boolean) && Object.fromEntries(featureKeys().map((feature) => [feature, difference(feature)]));
    find(".differences").textContent = marks ? summary(marks) : "";
    find(".tables").replaceChildren(...(marks ? [readings(forms, marks), ...measured()] : []));
  }

  function figureOf(form, index) {
    if (!form) return create("div");
    const figure = form.querySelector(layer === "marks" ? ".marks" : ".heatmap");
    if (layer !== "marks") showHeat(figure, { feature: layer });
    return create("div", {}, create("h3", {}, text(`compare.${SIDES[index]}`)), figure, ...form.querySelectorAll(".name, .warning"));
  }

  /** By what the two cells show, not by their likeliest classes alone. */
  function difference(feature) {
    const [one, other] = slots.map(({ answer }) => [...answer.shown[feature]].sort());
    if (one.length === 1 && other.length === 1) {
      const grades = slots.map(({ answer }) => answer.data.readings[feature].grade);
      return one[0] !== other[0] ? "differs" : grades[0] !== grades[1] ? "may_differ" : "";
    }
    return `${one}` === `${other}` ? "" : "may_differ";
  }

  function summary(marks) {
    const said = (kind) => {
      const names = featureKeys().filter((feature) => marks[feature] === kind).map((feature) => featureName(feature).toLowerCase());
      return names.length ? text(`compare.${kind}_in`, { features: names.join(text("result.separator")) }) : "";
    };
    return ["differs", "may_differ"].map(said).join(text("sentence.gap")).trim() || text("compare.same");
  }

  function readings(forms, marks) {
    const rows = featureKeys().map((feature) => {
      const tag = marks[feature] ? [" ", create("span", { className: "tag" }, `≠ ${text(`compare.${marks[feature]}`)}`)] : [];
      const cells = forms.map((form) => form.querySelector(`[data-feature=${feature}] .reading`));
      const row = create("tr", { className: marks[feature] }, create("th", { scope: "row" }, featureName(feature), ...tag), ...cells);
      row.dataset.feature = feature;
      return row;
    });
    return table([text("result.feature"), ...SIDES.map((side) => text(`compare.${side}`))], rows);
  }

  function measured() {
    const measures = [
      ...["body", "coating"].flatMap((region) =>
        ["L*", "a*", "b*"].map((axis, index) => [`${text(`regions.${region}`)} ${axis}`, 0, (data) => data.measurements.colors[region]?.lab[index]]),
      ),
      ...Object.keys(slots[0].answer.data.marks).map((name) => [`${text(`marks.names.${name}`)} %`, 1, (data) => 100 * data.marks[name].share]),
      [text("result.length_to_width"), 2, (data) => data.measurements.length_to_width],
    ];
    const rows = measures.map(([name, digits, of]) => {
      const [one, other] = slots.map(({ answer }) => Number(of(answer.data)?.toFixed(digits)));
      const written = (value, signDisplay) =>
        Number.isNaN(value) ? "–" : value.toLocaleString(language, { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay });
      const cells = [written(one), written(other), written(other - one, "exceptZero")];
      return create("tr", {}, create("th", { scope: "row" }, name), ...cells.map((cell) => create("td", {}, cell)));
    });
    const header = [text("result.measurements"), ...SIDES.map((side) => text(`compare.${side}`)), "B − A"];
    return [table(header, rows), create("p", { className: "note" }, text("result.measured_note"))];
  }

  root.addEventListener("input", ({ target }) => {
    if (target.name !== "layer") return;
    layer = target.value;
    render();
  });
  onActions(root, { clear: () => slots.forEach((slot) => slot.clear()) });
  onPaste(root, () => pickers[slots[0].state === "read" ? 1 : 0]);
  return render;
}

function table(header, rows) {
  const head = create("thead", {}, create("tr", {}, ...header.map((name) => create("th", { scope: "col" }, name))));
  return create("table", { className: "readings" }, head, create("tbody", {}, ...rows));
}

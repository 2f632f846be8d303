// Gradio calls `mount` for each panel. A panel's function sets it up, and returns what fills in its markup.
import { compare } from "./compare.js";
import { guide } from "./guide.js";
import { practice } from "./practice.js";
import { read, reviewer } from "./read.js";
import { language, setLanguage, settings, text } from "./shared.js";

window.tongue = { gallery: [], tabs: [] }; // what Gradio's own components are given; see page.py
const redraws = [];
let settle;
const settled = new Promise((resolve) => (settle = resolve));

function header(root, trigger) {
  root.addEventListener("change", ({ target }) => {
    setLanguage(target.value);
    redraws.forEach((redraw) => redraw());
    root.querySelector("input:checked").focus();
  });
  return () => {
    document.documentElement.lang = language;
    document.title = text("page.title");
    window.tongue.tabs = settings.tabs.map((name) => text(`page.${name}_tab`));
    trigger("change");
  };
}

const PANELS = { header, read, reviewer, compare, practice, guide, model: () => () => {} };

export async function mount(element, props, trigger) {
  if (props.settings) settle(Object.assign(settings, JSON.parse(JSON.stringify(props.settings))));
  await settled;
  const fill = PANELS[props.panel](element, trigger);
  const redraw = () => {
    element.innerHTML = props.markup[language];
    fill();
  };
  redraws.push(redraw);
  redraw();
}

// What every panel needs: the settings, the language, storage and downloads.
import { create } from "./viewer.js";

export const settings = {};
export const address = (path) => new URL(`../${path}`, import.meta.url).href;

/** Storage may be full or forbidden. The page then works as before, until a reload. */
function storage(open) {
  return {
    get(key) {
      try {
        return JSON.parse(open().getItem(`tongue-${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        open().removeItem(`tongue-${key}`); // first, so that a failure cannot leave an earlier photo behind
        if (value !== null) open().setItem(`tongue-${key}`, JSON.stringify(value));
      } catch {}
    },
  };
}
export const inTab = storage(() => sessionStorage);
export const onDevice = storage(() => localStorage);

export let language = onDevice.get("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");

export function setLanguage(code) {
  onDevice.set("language", (language = code));
}

export function text(key, details = {}) {
  const entry = key.split(".").reduce((parent, name) => parent[name], settings.texts[language]);
  return entry.replace(/\{(\w+)\}/g, (_, name) => details[name]);
}
export const featureName = (feature) => text(`features.${feature}.name`);
export const className = (feature, label) => text(`features.${feature}.classes.${label}.name`);
export const featureKeys = () => Object.keys(settings.texts.en.features);

export function dated(name, suffix) {
  const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60000).toISOString();
  return `tongue-${name}-${local.slice(0, 10)}-${local.slice(11, 19).replaceAll(":", "")}.${suffix}`;
}

export function download(name, suffix, content) {
  const href = URL.createObjectURL(new Blob([content]));
  create("a", { href, download: dated(name, suffix) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Calls `actions[name]` for a click on anything with that `data-action`, however often the markup is replaced. */
export function onActions(root, actions, find = () => root) {
  root.addEventListener("click", ({ target }) => find().contains(target) && actions[target.closest("[data-action]")?.dataset.action]?.(target));
}

export const reveal = (element, block = "start") => element.scrollIntoView({ behavior: "smooth", block });
export const isShowing = (element) => element.getClientRects().length > 0;

// One photo and its answer. Each choice ends the one before it, so a late reply has nowhere to land.
import { Pixels, jpeg } from "./pixels.js";
import { address, inTab, settings } from "./shared.js";

// Longest side and JPEG quality. Together they take about a second at 1.5 Mbit/s.
const COPY = [800, 0.8];
const WHOLE_COPY = [800, 0.95]; // of a photo that is no larger
const BACKGROUND = [400, 0.7];
const REGION = [640, 0.85];
const DEFAULTS = { segmenter: "network", route: "auto" };

class Failure extends Error {}

export class Slot {
  /** `state` is empty, preparing, uploading, working, failed, refused or read. */
  state = "empty";
  options = DEFAULTS;
  #work = new AbortController();

  /** A slot with a `name` outlives a reload. */
  constructor(name, changed) {
    Object.assign(this, { name, changed });
    addEventListener("online", () => this.state === "failed" && this.failure === "offline" && this.retry());
    const saved = name && inTab.get(name);
    if (!saved) return;
    this.#run(async (signal) => {
      const pixels = await Pixels.fromSaved(saved.parts);
      signal.throwIfAborted();
      Object.assign(this, saved, { pixels });
      this.#show(saved.answer, "restored");
    });
  }

  get isBusy() {
    return ["preparing", "uploading", "working"].includes(this.state);
  }

  chooseExample(example) {
    this.#forget();
    this.source = { question: { example }, pictures: [] };
    this.retry();
  }

  chooseFile(file) {
    this.#forget();
    this.#run(async (signal) => {
      if (file.size > settings.limit) throw new Failure("too_large");
      const pixels = await Pixels.fromFile(file).catch(() => Promise.reject(new Failure("unreadable")));
      signal.throwIfAborted();
      const [longest, quality] = pixels && Math.max(...pixels.size) <= COPY[0] ? WHOLE_COPY : COPY;
      this.pixels = pixels;
      this.source = { question: { size: pixels?.size }, pictures: [pixels ? jpeg(pixels.cut(longest), quality) : file] };
      await this.#read(signal);
    });
  }

  /** Read the same photo again, perhaps with other options. */
  retry(options = {}) {
    this.options = { ...this.options, ...options };
    this.#run((signal) => this.#read(signal));
  }

  clear() {
    this.#forget();
    this.#set("empty");
  }

  /** One feature's LayerCAM layers, which join the answer that they were asked for and no other. */
  async addLayerCam(feature) {
    const { answer } = this;
    const reply = await post(this.source, { ...this.options, layercam: feature }, this.#work.signal);
    if (!reply.heat) throw new Failure("server");
    answer.layercam = { ...answer.layercam, [feature]: reply.heat };
  }

  #forget() {
    this.#work.abort();
    Object.assign(this, { source: null, pixels: null, parts: null, answer: null, options: DEFAULTS });
    if (this.name) inTab.set(this.name, null);
  }

  async #run(task) {
    this.#work.abort();
    const { signal } = (this.#work = new AbortController());
    this.answer = null;
    await null; // the slot's owner may still be in the making
    if (signal.aborted) return;
    this.#set("preparing");
    try {
      await task(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.failure = error instanceof Failure ? error.message : "server";
      this.#set("failed");
      if (!(error instanceof Failure)) throw error;
    }
  }

  async #read(signal) {
    const ask = () => post(this.source, this.options, signal, (state) => this.#set(state));
    let answer = await ask();
    if (answer.region) {
      const pictures = [jpeg(this.pixels.cut(BACKGROUND[0]), BACKGROUND[1]), jpeg(this.pixels.cut(REGION[0], answer.region), REGION[1])];
      // dlib needs the face as well as the tongue.
      if (this.options.route === "landmarks") pictures[0] = this.source.pictures[0];
      this.source = { question: { size: this.pixels.size, region: answer.region }, pictures };
      answer = await ask();
    }
    if (answer.pixels) {
      const pixels = await Pixels.fromSaved(answer.pixels);
      signal.throwIfAborted();
      Object.assign(this, { pixels, parts: answer.pixels });
      delete answer.pixels;
    }
    this.#show(answer, "answered");
    setTimeout(() => signal.aborted || this.#keep(), 50); // once the result is on the screen
  }

  #show(answer, cause) {
    this.answer = answer;
    this.pictures = {};
    for (const [name, frame] of Object.entries(answer.frames ?? {})) {
      Object.defineProperty(this.pictures, name, { get: once(() => jpeg(this.pixels.draw(frame), 0.9)) });
    }
    this.#set(answer.error ? "refused" : "read", cause);
  }

  #keep() {
    if (!this.name || !this.pixels) return;
    const parts = this.parts ?? this.pixels.saved(this.answer.data?.box ?? [0, 0, ...this.pixels.size]);
    // A file that went as it was is too large to keep, so the server's pictures of it stand in.
    const standIn = { question: { size: this.pixels.size, region: parts[1]?.box }, pictures: parts.map(({ url }) => url) };
    const source = this.source.pictures[0] instanceof Blob ? standIn : this.source;
    inTab.set(this.name, { source, parts, answer: this.answer, options: this.options });
  }

  #set(state, cause) {
    this.state = state;
    this.changed(cause);
  }
}

function once(make) {
  let made;
  return () => (made ??= make());
}

const asBlob = (picture) =>
  picture instanceof Blob ? picture : new Blob([Uint8Array.from(atob(picture.split(",")[1]), (each) => each.charCodeAt(0))]);

/** Not fetch, which cannot tell when the upload has ended. */
function post({ question, pictures }, options, signal, progress = () => {}) {
  const form = new FormData();
  form.append("question", JSON.stringify({ ...question, ...options }));
  for (const picture of pictures) form.append("picture", asBlob(picture), "photo"); // its own name may be a person's
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    signal.addEventListener("abort", () => request.abort());
    request.upload.onload = () => signal.aborted || progress("working");
    request.onerror = request.onabort = () => reject(new Failure("offline"));
    request.onload = () => {
      if (request.status === 200 && request.response) resolve(request.response);
      else reject(new Failure({ 413: request.response ? "too_large" : "proxy_limit", 503: "busy" }[request.status] ?? "server"));
    };
    request.open("POST", address("read"));
    request.responseType = "json";
    progress(pictures.length ? "uploading" : "working");
    request.send(form);
  });
}

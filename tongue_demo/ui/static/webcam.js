// A laptop's camera, with a guide and a countdown. The view is mirrored, as people expect; the photo is not.
import { blankCanvas } from "./pixels.js";
import { text } from "./shared.js";
import { create } from "./viewer.js";

const GUIDE = `<svg viewBox="0 0 100 100" aria-hidden="true"><path d="M30 26Q50 21 70 26C76 52 70 80 50 81C30 80 24 52 30 26Z"/></svg>`;
const SECONDS = 3;

export async function takePhoto(taken) {
  const video = create("video", { autoplay: true, muted: true, playsInline: true });
  const count = create("output", { ariaLive: "assertive" });
  const message = create("p", { role: "status" }, text("webcam.hint"));
  const shoot = create("button", { disabled: true, className: "primary" }, text("webcam.shoot", { seconds: SECONDS }));
  const cancel = create("button", { onclick: () => dialog.close() }, text("page.cancel"));
  const view = create("div", { className: "view", innerHTML: GUIDE }, count);
  view.prepend(video);
  const dialog = create("dialog", { className: "td webcam", ariaLabel: text("page.webcam") }, view, message, create("p", { className: "actions" }, shoot, cancel));
  let timer;
  const stop = () => video.srcObject?.getTracks().forEach((track) => track.stop());
  dialog.onclose = () => {
    clearTimeout(timer);
    stop();
    dialog.remove();
  };
  const countDown = (seconds) => {
    count.value = seconds || "";
    if (seconds) return (timer = setTimeout(countDown, 1000, seconds - 1));
    const context = blankCanvas([video.videoWidth, video.videoHeight]);
    context.drawImage(video, 0, 0);
    dialog.close();
    context.canvas.toBlob(taken, "image/jpeg", 0.97);
  };
  shoot.onclick = () => {
    shoot.disabled = true;
    countDown(SECONDS);
  };
  video.onloadeddata = () => {
    shoot.disabled = false;
    shoot.focus();
  };
  document.body.appendChild(dialog).showModal();
  try {
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "user", width: { ideal: 1920 }, height: { ideal: 1080 } } });
    if (!dialog.open) stop();
  } catch (error) {
    view.hidden = shoot.hidden = true;
    Object.assign(message, { className: "notice", textContent: text(error.name === "NotAllowedError" ? "webcam.denied" : "webcam.missing") });
  }
}

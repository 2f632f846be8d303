// Runs once per picker. Gradio supplies `element`, `upload` and `trigger`.
// `data-state` drives the progress line and hides the earlier result; the page removes it when the answer is in.
const busy = () => ["uploading", "working"].includes(element.dataset.state);

function ask(choice) {
  element.dataset.state = "working";
  trigger("submit", choice);
}

async function send(file) {
  if (!file || busy()) return;
  if (file.size > Number(element.querySelector(".picker").dataset.limit)) {
    element.dataset.state = "too-large";
    return;
  }
  element.dataset.state = "uploading";
  try {
    // The server has no use for the file's name, which may be a person's.
    ask({ path: (await upload(new File([file], "photo"))).path });
  } catch {
    element.dataset.state = "failed";
  }
}

element.addEventListener("change", ({ target }) => {
  send(target.files[0]);
  target.value = "";
});
element.addEventListener("click", ({ target }) => {
  const example = target.closest("[data-example]");
  if (example && !busy()) ask({ example: Number(example.dataset.example) });
});
element.addEventListener("dragover", (event) => event.preventDefault());
element.addEventListener("drop", (event) => {
  event.preventDefault();
  send(event.dataTransfer.files[0]);
});

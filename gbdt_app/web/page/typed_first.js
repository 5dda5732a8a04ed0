// A button must use what is on screen. Streamlit sends a typed value only when its field is left, and a button
// pressed at that moment acts on the run before. So such a press waits for the run that the value starts.
const FIELD =
  ":is(.stTextInput, .stNumberInput, .stTextArea) :is(input, textarea):not([data-testid=stForm] *)";
const NO_RUN_MS = 300; // a value that did not change starts none

/** @type {HTMLElement | null} */
let unsent = null;
/** @type {Promise<void> | null} */
let sending = null;
let isHolding = false;

const isIdle = () =>
  document.querySelector(".stApp")?.getAttribute("data-test-script-state") === "notRunning";
const pause = () => new Promise((resume) => setTimeout(resume, 20));

async function awaitRun() {
  const started = performance.now();
  while (isIdle() && performance.now() - started < NO_RUN_MS) await pause();
  while (!isIdle()) await pause();
  await pause();
  sending = null;
}

async function awaitEdits() {
  while (window.gbdtLabStorage?.isWaiting || !isIdle()) await pause();
  await pause();
  sending = null;
}

/** @param {Event} event */
function watchTyping(event) {
  if (!(event.target instanceof HTMLElement) || !event.target.matches(FIELD)) return;
  const isEnter = event instanceof KeyboardEvent && event.key === "Enter" && event.target.matches("input");
  const isSent = event.type === "focusout" || isEnter;
  if (event.type === "input") unsent = event.target;
  else if (unsent && isSent) [unsent, sending] = [null, awaitRun()];
}

/** @param {MouseEvent} event */
async function holdPress(event) {
  const pressed =
    event.target instanceof Element && event.target.closest(":is(.stButton, .stDownloadButton) button");
  const key = pressed && pressed.closest(".stElementContainer")?.className.match(/st-key-\S+/)?.[0];
  if (!key) return;
  unsent?.blur(); // a tap on a button does not always leave the field
  const storage = window.gbdtLabStorage;
  const awaitsSetting = storage?.edits[0]?.do === "act";
  if (awaitsSetting || (storage?.isWaiting && pressed.matches(".stDownloadButton *")))
    sending ??= awaitEdits();
  if (!sending) return;
  event.stopImmediatePropagation();
  if (isHolding) return;
  isHolding = true;
  await sending;
  isHolding = false;
  // A file's button is one that makes it or one that has it, and the new value may have changed which.
  const keys = ["make", "download"].map((verb) => key.replace(/^st-key-(make|download)-/, `st-key-${verb}-`));
  const buttons = /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll(`:is(.${keys.join(", .")}) button`)
  );
  [...buttons].find((button) => button.offsetParent)?.click();
}

for (const type of ["input", "focusout", "keydown"]) addEventListener(type, watchTyping, true);
addEventListener("click", holdPress, true);

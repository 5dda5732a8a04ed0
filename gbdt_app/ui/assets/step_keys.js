// Streamlit merges clicks that come before a run starts, so a quick press waits for the step before it.
const waiting = [];
let busy = false;
const heading = () => document.querySelector(".lab-heading")?.textContent;
const turn = async () => {
  busy = true;
  while (waiting.length) {
    const button = document.querySelector(`.st-key-${waiting.shift()} button:enabled`);
    const before = heading();
    button?.click();
    button?.closest(".stMain").scrollTo(0, 0); // an open panel may have scrolled the heading away
    for (let polls = 0; button && heading() === before && polls < 200; polls++) {
      await new Promise((resume) => setTimeout(resume, 15));
    }
  }
  busy = false;
};

// Arrows and a clicker turn the steps, even after the mouse has left the focus on a slider.
let cameByTab = false;
addEventListener("pointerdown", () => (cameByTab = false), true);
const steps = { ArrowRight: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back" };
const slideKeys = [" ", "Home", "End", "f", "ArrowUp", "ArrowDown"];
addEventListener(
  "keydown",
  (event) => {
    cameByTab ||= event.key === "Tab";
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    const isTyping = event.target.matches(
      "textarea, canvas, [role=gridcell], [role=spinbutton], [aria-expanded=true][role=combobox], input:not([role=combobox], [type=range], [type=radio], [type=checkbox])",
    );
    const isAdjusting = cameByTab && event.target.matches("input, [role=slider], [role=radio]");
    if (event.key.startsWith("Arrow") && (isTyping || isAdjusting)) return;
    const button = document.querySelector(`.st-key-${steps[event.key]} button`);
    const deck = document.querySelector(".st-key-deck iframe")?.contentWindow;
    const isFree = !cameByTab && !isTyping && !event.target.matches("[role=combobox]");
    const isForDeck = deck && (event.key in steps || (isFree && slideKeys.includes(event.key)));
    if (!button && !isForDeck) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (isForDeck) deck.dispatchEvent(new KeyboardEvent("keydown", { key: event.key }));
    else if (!(busy && event.repeat)) waiting.push(steps[event.key]);
    if (!busy) turn();
  },
  true,
);

if (!window.gbdtLabIsSetUp) {
  window.gbdtLabIsSetUp = true;

  // Every step rewrites the address. Only a change of page deserves an entry in the browser's history.
  const pushState = history.pushState.bind(history);
  history.pushState = (state, title, url) =>
    new URL(url, location.href).pathname === location.pathname
      ? history.replaceState(state, title, url)
      : pushState(state, title, url);

  // Arrows and a clicker turn the steps, even after the mouse has left the focus on a slider.
  let cameByTab = false;
  addEventListener("pointerdown", () => (cameByTab = false), true);
  const steps = { ArrowRight: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back" };
  addEventListener(
    "keydown",
    (event) => {
      cameByTab ||= event.key === "Tab";
      if (!(event.key in steps) || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
      const isTyping = event.target.matches(
        "textarea, canvas, [role=spinbutton], [aria-expanded=true][role=combobox], input:not([role=combobox], [type=range], [type=radio], [type=checkbox])",
      );
      const isAdjusting = cameByTab && event.target.matches("input, [role=slider], [role=radio]");
      if (event.key.startsWith("Arrow") && (isTyping || isAdjusting)) return;
      const button = document.querySelector(`.st-key-${steps[event.key]} button`);
      const deck = document.querySelector(".st-key-deck iframe")?.contentWindow;
      if (!button && !deck) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (button) button.click();
      else deck.dispatchEvent(new KeyboardEvent("keydown", { key: event.key }));
    },
    true,
  );
}

// A clicker sends PageDown. While no stage is there to take it, a slider that was last clicked must not.
addEventListener(
  "keydown",
  (event) => {
    const isOnSlider = event.target instanceof Element && event.target.closest(".stSlider");
    if (
      isOnSlider &&
      event.key.startsWith("Page") &&
      !document.querySelector(".lab-stage, .lab-playground")
    ) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);

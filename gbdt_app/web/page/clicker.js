// A presentation clicker sends PageUp and PageDown. With no stage to take them, they must not move a slider.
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

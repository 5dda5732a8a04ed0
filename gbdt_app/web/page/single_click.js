// The second click of a double click would act again, or on whatever the first one put in its place.
const MAY_REPEAT = ".lab-stage, .stNumberInput, .st-key-next, .st-key-back";

/** @param {MouseEvent} event */
function dropSecondClick(event) {
  const pressed = event.target instanceof Element && event.target.closest("button, summary, .stCheckbox");
  if (event.detail < 2 || !pressed || pressed.closest(MAY_REPEAT)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

// Some of Streamlit's controls act on the press, and others on the click.
for (const type of ["mousedown", "mouseup", "click"])
  addEventListener(type, /** @type {EventListener} */ (dropSecondClick), true);

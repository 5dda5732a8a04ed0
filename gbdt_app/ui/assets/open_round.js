/** @param {Component} component */
export default function ({ parentElement, data: label, setTriggerValue }) {
  const button =
    parentElement.querySelector("button") ?? parentElement.appendChild(document.createElement("button"));
  button.className = "lab-button";
  button.textContent = `${label} →`;
  button.onclick = () => {
    const slider = /** @type {any} */ (document.querySelector(".js-plotly-plot"))?.layout.sliders[0];
    if (slider) setTriggerValue("round", Number(slider.steps[slider.active].label));
  };
}

// An element is put in its place at once, and is then shown getting there. So nothing has to be waited for.

// Rows set off one after another, and the last has arrived within 700 ms.
const DURATION = 430;
export const STAGGER = 260;

export const wantsStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Once a motion's first frame is out. @param {() => unknown} action */
export function afterPaint(action) {
  requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(action)));
}

/** @param {Point} point */
export const translation = ([x, y]) => `translate(${x.toFixed(1)}px, ${y.toFixed(1)}px)`;

/** Asking the element would recalculate every style. @type {WeakMap<Element, Animation>} */
const journeys = new WeakMap();

/** Evenly along the points. @param {Element} element @param {Point[]} points */
export function travel(element, points, delay = 0) {
  let length = 0;
  const reached = points.map(([x, y], at) => {
    const [fromX, fromY] = points[at - 1] ?? points[0];
    return (length += Math.hypot(x - fromX, y - fromY));
  });
  const frames = points.map((point, at) => ({
    transform: translation(point),
    offset: length ? reached[at] / length : null,
  }));
  journeys.get(element)?.cancel();
  const journey = element.animate(frames, {
    duration: DURATION,
    delay,
    easing: "ease-in-out",
    fill: "backwards",
  });
  journeys.set(element, journey);
  return journey;
}

/** Something that exists only for its journey. @param {HTMLElement} element @param {Point[]} points */
export function flit(element, points, delay = 0) {
  const journey = travel(element, points, delay);
  journey.effect?.updateTiming({ fill: "both" });
  journey.onfinish = journey.oncancel = () => element.remove();
}

/** Keeps an element out of sight until its double has arrived. @param {Element} element */
export function holdBack(element, delay = 0) {
  element.animate({ opacity: [0, 1] }, { duration: 10, delay: DURATION + delay - 10, fill: "backwards" });
}

/** @param {HTMLElement} element */
export function fadeAway(element) {
  element.inert = true;
  element.style.animation = "none";
  element.removeAttribute("data-node");
  const fading = element.animate({ opacity: 0 }, { duration: DURATION / 2, fill: "forwards" });
  fading.onfinish = fading.oncancel = () => element.remove();
}

/** A point on a Graphviz spline. @param {Point[]} spline @param {number} share @returns {Point} */
export function along(spline, share) {
  const curves = (spline.length - 1) / 3;
  const curve = Math.min(Math.floor(share * curves), curves - 1);
  const t = share * curves - curve;
  const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
  /** @param {number} axis */
  const blend = (axis) => weights.reduce((sum, weight, at) => sum + weight * spline[3 * curve + at][axis], 0);
  return [blend(0), blend(1)];
}

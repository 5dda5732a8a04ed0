// An element gets its final position at once and is then animated towards it, so no code waits for a motion.

// Rows set off one after another, and the last has arrived within 700 ms.
const DURATION = 430;
export const STAGGER = 260;

export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Runs an action once an animation's first frame is painted. @param {() => unknown} action */
export function afterPaint(action) {
  requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(action)));
}

/** @param {Point} point */
export const translation = ([x, y]) => `translate(${x.toFixed(1)}px, ${y.toFixed(1)}px)`;

/** `element.getAnimations()` would recalculate every style. @type {WeakMap<Element, Animation>} */
const animations = new WeakMap();

/** Animates along the points, timed by distance. @param {Element} element @param {Point[]} points */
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
  animations.get(element)?.cancel();
  const animation = element.animate(frames, {
    duration: DURATION,
    delay,
    easing: "ease-in-out",
    fill: "backwards",
  });
  animations.set(element, animation);
  return animation;
}

/** Animates a temporary element, and then removes it. @param {HTMLElement} element @param {Point[]} points */
export function travelOnce(element, points, delay = 0) {
  const animation = travel(element, points, delay);
  animation.effect?.updateTiming({ fill: "both" });
  animation.onfinish = animation.oncancel = () => element.remove();
}

/** Hides an element for as long as a `travel` with this delay takes. @param {Element} element */
export function hideDuringTravel(element, delay = 0) {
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

/** Returns a point on a Graphviz spline, which is a chain of cubic Bézier curves.
 * @param {Point[]} spline @param {number} share @returns {Point} */
export function along(spline, share) {
  const curves = (spline.length - 1) / 3;
  const curve = Math.min(Math.floor(share * curves), curves - 1);
  const t = share * curves - curve;
  const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
  /** @param {number} axis */
  const blend = (axis) => weights.reduce((sum, weight, at) => sum + weight * spline[3 * curve + at][axis], 0);
  return [blend(0), blend(1)];
}

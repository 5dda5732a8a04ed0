// Asking an element for its size lays the page out, which a step cannot afford. So sizes are watched instead.

export class Sizes {
  /** @type {WeakMap<Element, Point>} */
  #known = new WeakMap();

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.watcher = new ResizeObserver((changes) => {
      const changed = changes.filter(
        ({ target }) => `${this.#known.get(target)}` !== `${this.#measure(target)}`,
      );
      // The redraw waits for the next frame, since drawing may change a size again.
      if (changed.length) requestAnimationFrame(onChange);
    });
  }

  /** @param {Element} element @param {boolean} mayBeOld */
  of(element, mayBeOld) {
    if (!this.#known.has(element)) this.watcher.observe(element);
    return (mayBeOld && this.#known.get(element)) || this.#measure(element);
  }

  /** @param {Element} element */
  #measure(element) {
    /** @type {Point} */
    const size = [element.clientWidth, element.clientHeight];
    this.#known.set(element, size);
    return size;
  }
}

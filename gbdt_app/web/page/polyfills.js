// Adds what Streamlit's script needs and Safari 16.5 lacks. `hosts/streamlit/server/launch.py` inserts it.
const iterators = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
// Safari has this from 18.4.
if (!iterators.toArray)
  Object.defineProperty(iterators, "toArray", {
    writable: true,
    configurable: true,
    value() {
      return [...this];
    },
  });

// Safari has the flag v from 17. Streamlit's patterns use nothing of it that the flag u lacks.
if (!("unicodeSets" in RegExp.prototype)) {
  const withU = (/** @type {any[]} */ [pattern, flags]) => [pattern, flags?.replace("v", "u")];
  window.RegExp = new Proxy(RegExp, {
    apply: (original, _, given) => Reflect.apply(original, undefined, withU(given)),
    construct: (original, given, subclass) => Reflect.construct(original, withU(given), subclass),
  });
}

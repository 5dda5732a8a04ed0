// A component's modules arrive as text, so that a page with no server can carry them too.
const MODULE = { type: "text/javascript" };

/** @param {Record<string, string>} sources @param {string} entry */
export function load(sources, entry) {
  const styles = document.head.appendChild(document.createElement("style"));
  styles.textContent = sources.styles;
  /** @type {Record<string, string>} */
  const addresses = {};
  /** @type {(source: string) => string} */
  const withAddresses = (source) =>
    source.replace(/from "\.[\w./]*\/(.+?)"/g, (_, name) => `from "${addressOf(name)}"`);
  /** @type {(name: string) => string} */
  const addressOf = (name) =>
    (addresses[name] ??= URL.createObjectURL(new Blob([withAddresses(sources[name])], MODULE)));
  addressOf(entry);
  // Preloading fetches the modules all at once, rather than one level of imports after another.
  for (const href of Object.values(addresses))
    document.head.append(Object.assign(document.createElement("link"), { rel: "modulepreload", href }));
  return import(addresses[entry]);
}

/** Streamlit calls this with each delivery, of which the first has the sources.
 * @param {Component} component */
export default function (component) {
  const { sources, entry } = component.data;
  const mounted = ((window.gbdtLabHosts ??= {})[entry] ??= load(sources, entry)).then((host) =>
    host.mount(component),
  );
  return () => void mounted.then((unmount) => unmount());
}

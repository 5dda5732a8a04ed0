// Caches the parts of one model's lesson, and notes the keys that were wanted but have not arrived.
import { firstRowOf } from "./panes/rows.js";
import { Route } from "./route.js";

export class PartCache {
  /** @type {Route | undefined} */
  #route;

  /**
   * The model from before a change shares `parts` and `missing`, and its keys have a `prefix`.
   * @param {Parts} parts @param {boolean} isWhole is true if no more parts will come @param {Set<string>} missing
   */
  constructor(parts, isWhole, missing, prefix = "") {
    this.parts = parts;
    this.isWhole = isWhole;
    this.missing = missing;
    this.prefix = prefix;
  }

  get manifest() {
    return /** @type {Manifest} */ (this.parts[`${this.prefix}manifest`]);
  }

  get route() {
    return (this.#route ??= new Route(this.manifest));
  }

  /** @type {View["part"]} */
  part = (name) => {
    const key = this.prefix + name;
    if (key in this.parts || this.isWhole) return /** @type {any} */ (this.parts[key] ?? null);
    this.missing.add(key);
    return undefined;
  };

  /** Returns the position of the step nearest to a place, or undefined until that is known. @param {string} place */
  find(place) {
    for (const { key, first } of this.manifest ? this.route.scenes : []) {
      const at = /** @type {Scene | undefined} */ (this.parts[this.prefix + key])?.steps.findIndex(
        (step) => step.place === place,
      );
      if (at !== undefined && at >= 0) return first + at;
    }
    const at = /** @type {{ scene: string, step: number } | null | undefined} */ (this.part(`at/${place}`));
    if (at === undefined || !this.manifest) return undefined;
    const scene = this.route.scenes.find(({ key }) => key === at?.scene);
    return at && scene ? scene.first + at.step : 0;
  }

  /** @type {View["say"]} */
  say = (key, fields = {}) => this.manifest.words[key].replace(/\{(\w+)\}/g, (_, name) => `${fields[name]}`);

  /** Returns a scene once all that its first picture needs has arrived. @param {string} key */
  scene(key) {
    const scene = /** @type {Scene | undefined} */ (this.part(key));
    if (!scene) return undefined;
    const needs = [
      "cells/0",
      `rows/${scene.rows}/0`,
      ...scene.steps.map((step) => `chart/${step.picture.chart}`),
    ];
    return needs.map(this.part).includes(undefined) ? undefined : scene;
  }

  /** Adds to `missing` whatever the steps of this scene will need.
   * @param {string} key @param {number | null} followed */
  prepare(key, followed) {
    const scene = this.scene(key);
    const { pageSize, rowCount } = this.manifest;
    for (const step of scene?.steps ?? []) {
      const row = followed ?? step.picture.row ?? firstRowOf(scene, step.picture.focus) ?? 0;
      // The table shows the rows on either side of it too.
      for (const near of [Math.max(row - pageSize / 2, 0), Math.min(row + pageSize / 2, rowCount - 1), row]) {
        const page = Math.floor(near / pageSize);
        [`cells/${page}`, `rows/${scene?.rows}/${page}`].forEach(this.part);
      }
      if (followed === null) continue;
      this.part(`line/${step.picture.chart}/${followed}`);
      if (step.isAboutARow) this.part(`row/${step.place}/${followed}`);
    }
  }
}

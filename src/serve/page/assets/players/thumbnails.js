// The stored thumbnails, played as a video.

import { address, itemRoute } from "../address.js";
import { html } from "../dom.js";

/** @implements {Surface} */
export class ThumbnailSurface {
  isBusy = false;
  /** @type {Map<number, HTMLImageElement>} */
  #images = new Map();
  #wanted = 0;
  #key;
  #sheets;

  /**
   * @param {string} key
   * @param {Sheets} sheets
   */
  constructor(key, sheets) {
    this.#key = key;
    this.#sheets = sheets;
    this.element = html("canvas", { width: sheets.side, height: sheets.side });
  }

  /** @param {Cue} cue */
  follow({ time }) {
    const { count, per_second } = this.#sheets;
    this.#wanted = Math.max(0, Math.min(Math.round(time * per_second), count - 1));
    this.#draw();
  }

  #draw() {
    const { side, columns, per_sheet } = this.#sheets;
    const image = this.#image(Math.floor(this.#wanted / per_sheet));
    if (!image.complete || !image.naturalWidth) return;
    const cell = this.#wanted % per_sheet;
    const [left, top] = [(cell % columns) * side, Math.floor(cell / columns) * side];
    this.element.getContext("2d")?.drawImage(image, left, top, side, side, 0, 0, side, side);
  }

  /** @param {number} sheet */
  #image(sheet) {
    let image = this.#images.get(sheet);
    if (!image) {
      image = html("img", { src: address(itemRoute(this.#key, "thumbnails"), { sheet }) });
      image.addEventListener("load", () => this.#draw());
      this.#images.set(sheet, image);
    }
    return image;
  }
}

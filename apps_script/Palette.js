/** A picture's palette. */

/**
 * @typedef {object} PaletteOptions A missing one is left to the service.
 * @property {string} image The file, in base64.
 * @property {string} [file_name]
 * @property {boolean} [animated] Whether the image is the first frame of a larger file.
 * @property {number} [count]
 * @property {boolean} [gif]
 */

function menuPalette() {
  showSidebar_('PaletteForm', 'Palette from image');
}

/** @param {PaletteOptions} options These, and the map's shape, seed and recipe. */
function makePalette(options) {
  return runJob_('palette', options);
}

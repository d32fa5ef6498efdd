// Keyboard shortcuts.

/** @typedef {Record<string, () => void>} Shortcuts By `KeyboardEvent.key`, in lower case; `ctrl+z` with a modifier. */

/**
 * @param {Shortcuts} shortcuts
 * @param {{signal?: AbortSignal, repeats?: boolean}} [options] Without `repeats`, a held key counts once.
 */
export function onKeys(shortcuts, { signal, repeats = false } = {}) {
  const listener = (/** @type {KeyboardEvent} */ event) => {
    const action = shortcuts[nameOf(event)];
    if (!action || belongsToFocus(event)) return;
    event.preventDefault();
    if (repeats || !event.repeat) action();
  };
  addEventListener("keydown", listener, { signal });
}

/** @param {KeyboardEvent} event */
function nameOf(event) {
  const key = event.key?.toLowerCase();
  // Many layouts need AltGr for brackets, and Windows reports that as Ctrl and Alt.
  if (event.getModifierState?.("AltGraph")) return key;
  // Shift alone is part of the character, but Ctrl+Shift+Z means redo and must not undo.
  const control = event.shiftKey ? "ctrl+shift+" : "ctrl+";
  return `${event.ctrlKey || event.metaKey ? control : ""}${event.altKey ? "alt+" : ""}${key}`;
}

/** @param {KeyboardEvent} event */
function belongsToFocus({ key, target }) {
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog, select, input:not([type=range])")) return true;
  return key === " " && target.matches("button, summary");
}

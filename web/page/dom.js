// Small helps for the document. Whatever comes from a pattern goes in as text, never as markup.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @returns {T}
 */
export function byId(id) {
  return /** @type {T} */ (document.querySelector(`#${id}`));
}

/** @param {string} id @returns {HTMLInputElement} */
export const field = (id) => byId(id);

/** @param {string} id @returns {HTMLDialogElement} */
export const dialog = (id) => byId(id);

/** @param {string} action @returns {HTMLButtonElement} The first button that has it. */
export function button(action) {
  return /** @type {HTMLButtonElement} */ (document.querySelector(`[data-action="${action}"]`));
}

/** Leaves equal text alone, so that it stays selected. @param {string} id @param {string} text */
export function setText(id, text) {
  const target = byId(id);
  if (target.textContent !== text) target.textContent = text;
}

/** @param {string} id @param {unknown} isShown */
export function show(id, isShown) {
  byId(id).toggleAttribute("hidden", !isShown);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} id @param {string[]} lines */
export function setParagraphs(id, lines) {
  byId(id).replaceChildren(...lines.map((line) => make("p", {}, line)));
}

let noticeTimer = 0;

/** Shows a message for as long as it takes to read. @param {string} text */
export function notify(text, isError = false) {
  const notice = byId("notice");
  notice.hidden = false;
  notice.textContent = text;
  notice.classList.toggle("error", isError);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), 2500 + 60 * text.length);
}

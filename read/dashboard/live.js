// @ts-check
"use strict";

/** @type {{morph(old: Element, html: string, options: object): void}} */
// @ts-ignore It is defined by idiomorph.min.js.
const morpher = Idiomorph;

const everyMilliseconds = 3000;
const patienceMilliseconds = 8000;
const giveUpMilliseconds = 120000;

/** @type {(id: string) => HTMLElement | null} */
const byId = (id) => document.getElementById(id);

/**
 * Updates the element with an ID in place, from the address of that name.
 * @param {string} id
 * @returns {Promise<void>}
 */
async function renew(id) {
  const response = await fetch(id, { headers: { Accept: "text/plain" }, signal: AbortSignal.timeout(giveUpMilliseconds) });
  const html = await response.text();
  const part = byId(id);
  if (!response.ok) throw new Error(html);
  if (!part) return;
  morpher.morph(part, html, {
    morphStyle: "innerHTML",
    callbacks: {
      /** @type {(old: Node, fresh: Node) => boolean} */
      beforeNodeMorphed: (old, fresh) => !old.isEqualNode(fresh),
      /** @type {(name: string) => boolean} What is open or ticked is the reader's choice. */
      beforeAttributeUpdated: (name) => name !== "open" && name !== "checked",
    },
  });
}

/** Shows the state in the tab, which is all that is seen of a hidden page. */
function entitle() {
  document.title = byId("newest")?.dataset.title ?? document.title;
}

let updated = new Date();

/** @param {string} reason is empty if all is well. */
function warn(reason) {
  const notice = byId("trouble");
  const text = reason && `This page is not being updated, and is from ${updated.toLocaleTimeString()}: ${reason}`;
  if (notice && notice.textContent !== text) notice.textContent = text;
}

/** @returns {Promise<void>} */
async function poll() {
  const stalled = setTimeout(warn, patienceMilliseconds, "the dashboard has not answered yet.");
  try {
    await renew("status");
    entitle();
    if (!document.hidden && byId("newest")?.dataset.version !== byId("drawn")?.dataset.version) await renew("figures");
    updated = new Date();
    warn("");
  } catch (error) {
    const answered = error instanceof Error && error.name === "Error";
    warn(answered ? error.message : "the dashboard cannot be reached. Is evolane serve still running?");
  }
  clearTimeout(stalled);
  setTimeout(poll, everyMilliseconds);
}

entitle();
if (byId("status")) setTimeout(poll, everyMilliseconds);

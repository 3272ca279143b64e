// The page is whole without this script, which adds the filter and the keys.

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

const words = /** @type {HTMLInputElement} */ (all("#__words")[0]);
const kind = /** @type {HTMLSelectElement} */ (all("#__status")[0]);
const cards = all("article");

/** @param {HTMLElement} card */
function isWanted(card) {
  const text = all("h4, h4 + pre", card).map((part) => part.textContent).join(" ").toLowerCase();
  const hasStatus = kind.value === "" || card.classList.contains(kind.value);
  return hasStatus && words.value.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

function filter() {
  const isFiltered = words.value.trim() !== "" || kind.value !== "";
  for (const card of cards) {
    card.hidden = !isWanted(card);
  }
  for (const section of all("section")) {
    section.hidden = all("article:not([hidden])", section).length === 0;
  }
  document.body.classList.toggle("filtered", isFiltered);
  const shown = cards.filter((card) => !card.hidden).length;
  all("#__count")[0].textContent = isFiltered ? `${shown} of ${cards.length} shown` : "";
}

/** A link must not lead to something that the filter hides. @param {string} hash */
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target && !target.matches("aside") && !target.checkVisibility()) {
    words.value = kind.value = "";
    filter();
    target.scrollIntoView();
  }
}

const openPanel = () => all("aside:target")[0];
/** The cell whose panel is open, if the reader came to the panel from it. @type {HTMLElement | undefined} */
let openedFrom;

function closePanel() {
  const close = /** @type {HTMLAnchorElement} */ (all(".close", openPanel())[0]);
  if (openedFrom) {
    history.back();
  } else {
    location.replace(close.href);
  }
}

addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const hash = link?.getAttribute("href");
  if (!link || !hash || event.ctrlKey || event.metaKey || event.shiftKey) {
    return;
  }
  const opensPanel = document.getElementById(hash.slice(1))?.matches("aside");
  if (link.matches(".close")) {
    event.preventDefault();
    closePanel();
  } else if (opensPanel && openPanel()) {
    event.preventDefault();
    openedFrom &&= link;
    location.replace(hash); // so that Back closes it, and does not go through earlier panels
  } else {
    openedFrom = opensPanel ? link : undefined;
    reveal(hash);
  }
});

addEventListener("hashchange", () => {
  reveal(location.hash);
  (openPanel() ?? openedFrom)?.focus({ preventScroll: true });
  if (!openPanel()) {
    openedFrom = undefined;
  }
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && openPanel()) {
    closePanel();
  } else if (event.key === "/" && event.target !== words) {
    event.preventDefault();
    words.focus();
  }
});

/** A grid is one stop for Tab, and the arrow keys move in it. @param {HTMLElement} grid */
function steer(grid) {
  const rows = all("tr[id]", grid).map((row) => all("a", row));
  let current = rows[0][0];
  for (const link of rows.flat()) {
    link.tabIndex = link === current ? 0 : -1;
  }
  grid.addEventListener("focusin", (event) => {
    if (event.target instanceof HTMLAnchorElement) {
      current.tabIndex = -1;
      current = event.target;
      current.tabIndex = 0;
    }
  });
  grid.addEventListener("keydown", (event) => {
    const y = rows.findIndex((row) => row.includes(current));
    const x = rows[y].indexOf(current);
    const next = {
      ArrowLeft: rows[y][x - 1],
      ArrowRight: rows[y][x + 1],
      ArrowUp: rows[y - 1]?.[x],
      ArrowDown: rows[y + 1]?.[x],
      Home: rows[y][0],
      End: rows[y].at(-1),
    }[event.key];
    if (next && !event.altKey && !event.metaKey) {
      event.preventDefault();
      next.focus();
    }
  });
}

// Paper has nothing to click on.
addEventListener("beforeprint", () => {
  const closed = all("details:not([open])");
  /** @param {boolean} open */
  const setOpen = (open) => closed.map((details) => details.toggleAttribute("open", open));
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
});

words.addEventListener("input", filter);
kind.addEventListener("change", filter);
for (const control of [words, kind]) {
  control.hidden = false;
}
all(".grid").forEach(steer);
filter();

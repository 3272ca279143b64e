// Lists what a reader cannot see in full, and has no cue to look for.
(() => {
  const faults = [];
  const note = (element, fault) => faults.push(`${element.outerHTML.slice(0, 100)} ${fault}`);
  const isScreen = matchMedia("screen").matches;
  for (const element of document.querySelectorAll("body *")) {
    if (!element.checkVisibility() || element.closest(".more")) {
      continue;
    }
    const box = element.getBoundingClientRect();
    const hasCue = isScreen && element.closest(".wide")?.querySelector(".more").clientHeight > 0;
    const frame = element.parentElement.closest("article, .view, aside, body").getBoundingClientRect();
    const clips = element instanceof HTMLElement && getComputedStyle(element).overflowX !== "visible";
    if (box.width > 0 && (box.right > frame.right + 1 || box.left < frame.left - 1) && !hasCue) {
      note(element, "sticks out");
    }
    if (clips && element.scrollWidth > element.clientWidth + 1 && !hasCue) {
      note(element, "is cut at the side");
    }
    if (clips && element.scrollHeight > element.clientHeight + 1 && !element.matches("aside")) {
      note(element, "is cut at the bottom");
    }
    if (element.matches(".scroll") && hasCue && element.scrollWidth <= element.clientWidth) {
      note(element, "has a cue for nothing");
    }
    if (element.matches("text") && parseFloat(getComputedStyle(element).fontSize) * element.getCTM().a < (isScreen ? 9 : 8)) {
      note(element, "is too small to read");
    }
  }
  return faults.slice(0, 5).join("\n");
})()

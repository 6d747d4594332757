// What only the browser knows: the control used last, the focus, and when Back was pressed.

const CONTROL = "[data-testid=stElementContainer]";
const GAP = 8;
const TALLEST = 160; // pixels; in anything taller, such as a table, the pointer marks the place
const REFUSAL = { width: 420, height: 110 }; // the room that a few lines need

export default function ({ setTriggerValue }) {
  const listening = new AbortController();
  const on = (type, listener) =>
    window.addEventListener(type, listener, { capture: true, signal: listening.signal });
  const last = (window.textstrataLastUsed ??= {});

  function placeRefusal() {
    if (!last.control?.isConnected) return; // it stays where the control was
    const box = last.control.getBoundingClientRect();
    if (!box.height) return;
    const [top, bottom] =
      box.height > TALLEST ? [box.top + last.y - 36, box.top + last.y + 36] : [box.top, box.bottom];
    const within = (value, most) => `${Math.max(GAP, Math.min(value, most))}px`;
    const fitsBelow = bottom + REFUSAL.height < innerHeight;
    const y = fitsBelow ? bottom + GAP : top - GAP;
    const style = document.documentElement.style;
    style.setProperty("--refusal-x", within(box.left, innerWidth - REFUSAL.width - GAP));
    style.setProperty("--refusal-y", within(y, innerHeight - GAP));
    style.setProperty("--refusal-shift", fitsBelow ? "0" : "-100%");
  }

  function noteUse(event) {
    if (event.target.closest?.(".ts-refusal")) return;
    // A menu or a cell's editor lies outside its control, which was noted when it was opened.
    const control = event.target.closest?.(CONTROL);
    if (control) {
      if (control !== last.control || event.clientY) {
        last.y = event.clientY ? event.clientY - control.getBoundingClientRect().top : 0;
      }
      last.control = control;
    }
    document.querySelector(".ts-refusal")?.setAttribute("hidden", "");
    placeRefusal();
  }

  for (const type of ["pointerdown", "keydown", "drop"]) on(type, noteUse);
  for (const type of ["scroll", "resize"]) on(type, placeRefusal);

  // Enter selects the cell below. A double-click there opens its editor with the first click and
  // can take the focus away with the second, so that whatever was typed next would be lost.
  function focusCellEditor() {
    const editor = document.querySelector(".gdg-input");
    if (!editor || editor === document.activeElement) return;
    editor.focus();
    editor.select();
  }
  for (const type of ["dblclick", "keydown"]) on(type, focusCellEditor);

  const path = location.pathname;
  on("popstate", () => {
    if (location.pathname === path) setTriggerValue("address", location.search || "?");
  });
  return () => listening.abort();
}

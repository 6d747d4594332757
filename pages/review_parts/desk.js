// One text at a time. The next few are already here, so no key waits for the server.
// A decision is sent again and again until the server says that it has it.
const NUMBERED = 10;
const RESEND_MS = 4000;
const LINE_PX = 60; // about two lines of the text
const PAGE = 0.85; // of the box, so that the last line stays in view

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".desk");
  root.desk ??= new Desk(root);
  root.desk.receive(data, (pending) => setTriggerValue("sent", pending));
}

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children); // strings become text, never markup
  return element;
}

class Desk {
  pending = [];
  card = null;
  added = new Set();

  constructor(root) {
    this.root = root;
    this.part = (name) => root.querySelector(`.${name}`);
    this.box = this.part("find");
    this.box.oninput = () => this.draw(0);
    root.onkeydown = (event) => this.press(event);
    for (const action of ["accept", "skip", "undo"]) {
      this.part(action).onclick = () => (this[action](), root.focus());
    }
    const stray = (event) => event.target === document.body && this.press(event);
    document.addEventListener("keydown", stray);
    const timer = setInterval(() => {
      if (root.isConnected) return this.pending.length && this.send(this.pending);
      clearInterval(timer);
      document.removeEventListener("keydown", stray);
    }, RESEND_MS);
    root.focus({ preventScroll: true });
  }

  receive(data, send) {
    const turned = data.turn !== this.data?.turn;
    Object.assign(this, { data, send, themes: new Map(data.themes) });
    this.pending = this.pending.filter(({ id }) => !data.done.includes(id));
    if (!this.pending.length) this.added.clear();
    // The ticks of the text in view never change under the person's eyes.
    if (turned || !data.cards.some(({ row }) => row === this.card?.row)) this.advance();
    else this.draw();
  }

  advance() {
    const undoing = this.pending.some(({ action }) => action === "undo");
    const free = ({ row }) => !this.pending.some((sent) => sent.row === row);
    this.card = undoing ? null : (this.data.cards.find(free) ?? null);
    this.ticked = new Set(this.card?.ticked);
    this.box.value = "";
    this.draw(0);
    this.part("text").scrollTop = 0;
  }

  tell(action, more) {
    this.pending.push({ id: `${Date.now()} ${Math.random()}`, action, ...more });
    this.send(this.pending);
    this.advance();
  }

  accept() {
    if (this.card) this.tell("accept", { row: this.card.row, names: [...this.ticked] });
  }

  skip() {
    if (this.card) this.tell("skip", { row: this.card.row });
  }

  undo() {
    this.tell("undo");
  }

  // The themes on offer, the likeliest first. What is typed narrows them, or becomes a new one.
  options() {
    const known = (name) => this.themes.has(name);
    const all = [...this.card.likely.filter(known), ...this.themes.keys(), ...this.added];
    const names = [...new Set([...all, ...this.ticked])];
    const typed = this.typed().toLowerCase();
    const same = names.filter((name) => name.toLowerCase() === typed);
    const near = names.filter((name) => name.toLowerCase().includes(typed));
    const fits = typed && typed !== "-" && !typed.includes("|");
    const fresh = fits && !same.length ? [null] : [];
    return [...new Set([...same, ...near, ...fresh])];
  }

  typed() {
    return this.box.value.trim().replace(/\s+/g, " ");
  }

  toggle(index) {
    let name = this.options()[index];
    if (name === undefined) return;
    if (name === null) this.added.add((name = this.typed()));
    if (!this.ticked.delete(name)) this.ticked.add(name);
    this.box.value = "";
    this.root.focus({ preventScroll: true });
    this.draw(this.options().indexOf(name));
  }

  move(step) {
    const count = this.options().length || 1;
    this.draw((this.cursor + step + count) % count);
  }

  // How far this key scrolls the text. Plain arrows do so only while the text has the focus.
  scrollDistance({ key, shiftKey, target }) {
    const text = this.part("text");
    const page = PAGE * text.clientHeight;
    const pages = { PageDown: page, PageUp: -page };
    if (target === this.box) return pages[key];
    const lines = shiftKey || target === text ? { ArrowDown: LINE_PX, ArrowUp: -LINE_PX } : {};
    return { ...pages, ...lines, End: text.scrollHeight, Home: -text.scrollHeight }[key];
  }

  press(event) {
    const { key } = event;
    const command = event.ctrlKey || event.metaKey;
    const typing = event.target === this.box;
    const onButton = event.target.tagName === "BUTTON" && (key === "Enter" || key === " ");
    if (event.altKey || event.isComposing || onButton || (command && key !== "z")) return;
    const distance = this.scrollDistance(event);
    const text = this.part("text");
    if (distance && text.scrollHeight > text.clientHeight) {
      event.preventDefault();
      return text.scrollBy(0, distance);
    }
    const leave = () => ((this.box.value = ""), this.root.focus(), this.draw(0));
    const arrows = { ArrowDown: () => this.move(1), ArrowUp: () => this.move(-1) };
    const keys = typing
      ? { ...arrows, Enter: () => (this.typed() ? this.toggle(this.cursor) : leave()), Escape: leave }
      : {
          ...arrows,
          ...Object.fromEntries([..."1234567890"].map((digit, i) => [digit, () => this.toggle(i)])),
          " ": () => this.toggle(this.cursor),
          Enter: () => this.accept(),
          "/": () => this.box.focus(),
          a: () => this.box.focus(),
          n: () => (this.ticked.clear(), this.draw()),
          s: () => this.skip(),
        };
    const name = key.length === 1 ? key.toLowerCase() : key;
    const undoes = !typing && (name === "u" || (command && name === "z"));
    const act = undoes ? () => this.undo() : this.card && keys[name];
    if (!act) return;
    event.preventDefault();
    if (!event.repeat || name in arrows) act(); // a key held down accepts one text, not fifty
  }

  draw(cursor = this.cursor) {
    this.cursor = cursor;
    const { card } = this;
    const waiting = this.pending.length ? "Fetching the next text…" : this.data.finished;
    this.root.dataset.row = card?.row ?? "";
    this.part("row").textContent = card ? `Row ${(card.row + 1).toLocaleString("en")}` : "";
    this.part("saved").textContent = this.pending.length ? "Saving…" : "";
    this.part("refusal").textContent = this.pending.length ? "" : this.data.refusal;
    this.part("text").replaceChildren(...(card?.pieces.map((p) => this.piece(p)) ?? [waiting]));
    const options = card ? this.options().map((name, i) => this.option(name, i)) : [];
    const list = this.part("options");
    list.replaceChildren(...options);
    const bottom = (options[this.cursor]?.offsetTop ?? 0) + (options[0]?.offsetHeight ?? 0);
    list.scrollTop = Math.max(0, bottom - list.clientHeight);
    const count = this.ticked.size;
    const what = count ? `${count} theme${count > 1 ? "s" : ""}` : "no theme";
    this.part("verdict").textContent = `Accept ${what}`;
    this.box.disabled = this.part("accept").disabled = this.part("skip").disabled = !card;
  }

  colour(name) {
    return this.themes.get(name)?.colour ?? "#888888";
  }

  piece([text, names, isClutter]) {
    if (isClutter) return make("span", "clutter", text);
    const lit = names.filter((name) => this.ticked.has(name));
    if (!lit.length) return text;
    const mark = make("mark", "", text);
    mark.title = lit.join(", ");
    mark.style.setProperty("--c", this.colour(lit[0]));
    mark.style.setProperty("--under", this.colour(lit[1] ?? lit[0]));
    return mark;
  }

  option(name, index) {
    const number = index < NUMBERED && !this.typed() ? String((index + 1) % 10) : "";
    const label = make("span", "name", name ?? `Add the theme “${this.typed()}”`);
    const row = make("div", "option", make("kbd", "", number), make("i", "tick"), label);
    label.dir = "auto";
    row.role = "checkbox";
    row.ariaChecked = this.ticked.has(name);
    row.title = this.themes.get(name)?.about || name || "";
    row.classList.toggle("cursor", index === this.cursor);
    row.style.setProperty("--c", this.colour(name));
    row.onclick = () => this.toggle(index);
    return row;
  }
}

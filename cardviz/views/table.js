// Paints the cards on a canvas, and moves them from frame to frame. Moving SVG text costs a
// layout of the page for every picture, which is several times slower.
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const suitPaths = Object.fromEntries(Object.entries(LOOK.suits).map(([k, d]) => [k, new Path2D(d)]));

class Table {
  constructor(canvas, film) {
    Object.assign(this, { canvas, film, pen: canvas.getContext("2d", { alpha: false }), cards: new Map() });
  }

  resize(layout, scale) {
    const size = [layout.width, layout.height].map((length) => Math.floor(length * scale));
    const key = `${layout.width} ${size} ${devicePixelRatio}`;
    if (key === this.key) return false;
    Object.assign(this, { key, layout, fontSize: 0 });
    this.canvas.style.width = `${size[0]}px`;
    // Twice the detail on a slide, which is scaled up after it is drawn.
    const density = devicePixelRatio * (this.canvas.closest("#screen") ? 2 : 1);
    [this.canvas.width, this.canvas.height] = size.map((length) => Math.round(length * density));
    this.pen.scale(this.canvas.width / layout.width, this.canvas.height / layout.height);
    return true;
  }

  // The twin of layout.pieces in Python.
  show({ piles, lit, marked, hidden, arrows }, duration) {
    const { origins, spots, feet, edges } = this.layout;
    const { sprites, headings, numbers, outline } = this.film;
    const look = (indices) => indices.map((index) => this.film.shapes[index]);
    const before = this.cards;
    const twins = new Map([...before.values()].filter((c) => c.kind === "card").map((c) => [c.label, c]));
    const moving = ([, [, ids]]) => ids.some((id) => lit.includes(id));
    const spoken = [];
    Object.assign(this, { cards: new Map(), backdrop: [], places: [] });
    const put = (id, to, open) => {
      const [label, kind, face] = sprites[id];
      const is = { "": true, open, lit: lit.includes(id), marked: marked.includes(id), hidden: hidden.includes(id) };
      // A copy of a card sets out from the card that it was copied from.
      const from = (before.get(id) ?? (kind === "card" ? twins.get(label) : null))?.at;
      this.cards.set(id, { label, kind, shapes: look(face).filter((shape) => is[shape[8]]), from, to, at: from });
    };
    for (const [slot, [heading, ids]] of [...piles].sort((a, b) => moving(a) - moving(b))) {
      const [name, kind, numbered, shapes] = headings[heading];
      const labels = ids.map((id) => (id === null ? "" : hidden.includes(id) ? "face-down" : sprites[id][0]));
      spoken[slot] = `${name}: ${labels.filter(Boolean).join(" ") || "empty"}`;
      this.backdrop.push([look(shapes), origins[slot]]);
      if (kind !== "tree") this.places.push({ at: origins[slot], names: [name] });
      ids.forEach((id, i) => {
        const [to, next] = [spots[slot][i], (ids[i + 1] ?? null) !== null && spots[slot][i + 1]];
        this.places.push({ at: to, names: [labels[i], name, `Position ${i}`], small: kind === "tree" });
        if (numbered && feet[slot].length) this.backdrop.push([look(numbers[i]), feet[slot][i + 1]]);
        if (id !== null) put(id, to, !(next && next[1] === to[1] && next[0] - to[0] < LOOK.card[0]));
        if (kind !== "tree" && id === null) this.backdrop.push([look(outline), to]);
        if (kind === "tree" && id !== null && edges[i]) this.backdrop.push([[edges[i]], [0, 0]]);
      });
    }
    for (const [id, slot, position, lane] of arrows) {
      const [x, y] = feet[slot][position + 1];
      put(id, [x, y + lane * LOOK.lane]);
      spoken.push(`${sprites[id][0]} at position ${position}`);
    }
    this.canvas.setAttribute("aria-label", spoken.filter(Boolean).join("; ") || "An empty table");
    this.travel(calm.matches ? 0 : duration);
  }

  travel(duration) {
    const start = performance.now();
    const tick = () => {
      const t = duration ? Math.min(1, (performance.now() - start) / duration) : 1;
      this.paint(t * t * (3 - 2 * t));
      this.request = t < 1 ? requestAnimationFrame(tick) : 0;
    };
    cancelAnimationFrame(this.request);
    if (duration) this.request = requestAnimationFrame(tick);
    else tick();
  }

  paint(t) {
    this.pen.fillStyle = LOOK.palette.table;
    this.pen.fillRect(0, 0, this.layout.width, this.layout.height);
    for (const [shapes, at] of this.backdrop) this.draw(shapes, at);
    for (const card of this.cards.values()) {
      card.at = card.to.map((end, axis) => end + (1 - t) * ((card.from?.[axis] ?? end) - end));
      this.pen.globalAlpha = card.from ? 1 : t;
      this.draw(card.shapes, card.at);
    }
    this.pen.globalAlpha = 1;
  }

  // The twin of shapes.svg in Python.
  draw(shapes, [left, top]) {
    const { pen } = this;
    for (let [kind, x, y, w, h, fill, stroke, text] of shapes) {
      [x, y] = [x + left, y + top];
      if (fill) pen.fillStyle = LOOK.palette[fill];
      if (kind === "suit") {
        pen.save();
        pen.transform(h / 20, 0, 0, h / 20, x, y);
        pen.fill(suitPaths[text]);
        pen.restore();
      } else if (kind === "text" || kind === "label") {
        if (h !== this.fontSize) pen.font = `bold ${(this.fontSize = h)}px ${LOOK.font}`;
        pen.textAlign = kind === "text" ? "center" : "left";
        pen.fillText(text, x, y, w);
      } else {
        pen.beginPath();
        if (kind === "box") pen.roundRect(x, y, w, h, 5);
        else [pen.moveTo(x, y), pen.lineTo(x + w, y + h)];
        if (fill) pen.fill();
        if (!stroke) continue;
        [pen.strokeStyle, pen.lineWidth] = [LOOK.palette[stroke], kind === "box" ? 1 : 2];
        pen.stroke();
      }
    }
  }

  // Every name for what was touched: the card, its pile and its position.
  namesAt({ offsetX, offsetY }) {
    const point = [offsetX, offsetY].map((n) => (n * this.layout.width) / this.canvas.clientWidth);
    const holds = ({ at, small }) => point.every((n, axis) => n >= at[axis] && n <= at[axis] + (small ? [44, 26] : LOOK.card)[axis]);
    return this.places.findLast(holds)?.names ?? ["A new pile"];
  }
}

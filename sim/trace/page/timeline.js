// One tile's lanes on a canvas.

const GUTTER = 190;
const AXIS = 20;
const ROW = 19;
const FEWEST_CYCLES = 8;
const NARROWEST_WAIT_WITH_ARROW = 24;

class Timeline {
  constructor(run, canvas) {
    this.run = run;
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.rows = [];
    [this.from, this.to] = [run.first, run.timeline_end];
    this.listen();
  }

  get width() {
    return Math.max(1, this.canvas.clientWidth - GUTTER);
  }
  xOf(cycle) {
    return GUTTER + (cycle - this.from) * this.scale;
  }
  cycleAt(x) {
    return this.from + (x - GUTTER) / this.scale;
  }
  yOf(lane) {
    return AXIS + this.rows.indexOf(lane) * ROW;
  }

  showTile(name) {
    this.tile = name;
    this.lanes = this.run.tiles.get(name) ?? [];
    this.rows = [...this.lanes.keys()].filter((lane) => this.lanes[lane].slices.length > 0);
    this.draw();
  }

  showRange(from, to) {
    const { first, timeline_end: end } = this.run;
    const span = Math.max(FEWEST_CYCLES, Math.min(to - from, end - first));
    this.from = Math.max(first, Math.min(from, end - span));
    this.to = this.from + span;
    this.draw();
  }

  zoom(factor, around = (this.from + this.to) / 2) {
    const scale = Math.max(factor, FEWEST_CYCLES / (this.to - this.from));
    this.showRange(around - (around - this.from) * scale, around + (this.to - around) * scale);
  }

  pan(pixels) {
    this.showRange(this.from + pixels / this.scale, this.to + pixels / this.scale);
  }

  listen() {
    const on = (type, handle) => this.canvas.addEventListener(type, handle, { passive: false });
    on("wheel", (event) => {
      if (event.offsetX < GUTTER) return;
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) return this.pan(event.deltaX);
      const pixels = event.deltaMode === 0 ? event.deltaY : event.deltaY * 30;
      this.zoom(Math.exp(pixels / 300), this.cycleAt(event.offsetX));
    });
    on("mousemove", (event) => {
      if (event.buttons === 1) this.pan(-event.movementX);
      showTooltip(event, event.buttons === 0 ? this.describe(event.offsetX, event.offsetY) : []);
    });
    on("mouseleave", (event) => showTooltip(event, []));
    on("keydown", (event) => {
      if (event.key === "+" || event.key === "=") this.zoom(0.5);
      if (event.key === "-") this.zoom(2);
      if (event.key === "ArrowLeft") this.pan(-100);
      if (event.key === "ArrowRight") this.pan(100);
    });
    addEventListener("resize", () => this.draw());
  }

  describe(x, y) {
    const lane = this.rows[Math.floor((y - AXIS) / ROW)];
    const cycle = Math.floor(this.cycleAt(x));
    const slice = x >= GUTTER && lane !== undefined && sliceAt(this.lanes[lane].slices, cycle);
    if (!slice) return [];
    const { name, args = {} } = slice.label;
    const transfers = this.lanes[lane].transfers.filter((one) => one.start <= cycle && cycle < one.end);
    return [
      `${this.run.lanes[lane]}: ${name}`,
      `cycles ${counted(slice.start)} to ${counted(slice.end - 1)} (${counted(slice.end - slice.start)})`,
      args.waits_for && `waits for ${args.waits_for}${args.on ? ` (${args.on})` : ""}`,
      args.instruction,
      args.pc && [args.source, args.function && `in ${args.function}`, `pc ${args.pc}`].filter(Boolean).join("  "),
      slice.cause && this.describeCause(slice.cause),
      ...transfers.slice(0, 8).map((one) =>
        `${one.name}, ${one.bytes} bytes, ${one.remote} at ${one.address}, cycles ${one.start} to ${one.end}`),
    ].filter(Boolean);
  }

  describeCause({ tile, lane, at }) {
    const args = sliceAt(this.run.tiles.get(tile)?.[lane].slices ?? [], at)?.label.args ?? {};
    const who = this.run.lanes[lane] + (tile === this.tile ? "" : ` of tile ${tile}`);
    return [`released by ${who}, cycle ${counted(at)}`, args.instruction, args.source].filter(Boolean).join("\n    ");
  }

  draw() {
    const { canvas, pen } = this;
    const height = AXIS + Math.max(1, this.rows.length) * ROW;
    canvas.style.height = `${height}px`;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    this.scale = this.width / Math.max(1, this.to - this.from);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    pen.textBaseline = "middle";
    byId("range").textContent = `cycles ${counted(Math.floor(this.from))} to ${counted(Math.ceil(this.to) - 1)}`;
    pen.fillStyle = "#1d2733";
    for (const lane of this.rows) pen.fillText(this.run.lanes[lane], 0, this.yOf(lane) + ROW / 2, GUTTER - 6);
    if (this.rows.length === 0) return pen.fillText("The page holds no timeline of this tile.", 0, AXIS);
    pen.rect(GUTTER, 0, this.width, height);
    pen.clip();
    this.drawAxis(height);
    const waits = this.rows.flatMap((lane) => this.drawLane(lane));
    if (byId("arrows").checked) waits.forEach(([lane, slice]) => this.drawArrow(lane, slice));
  }

  drawAxis(height) {
    const least = Math.max(1, 90 / this.scale);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].map((digit) => digit * power).find((size) => size >= least);
    for (let cycle = Math.ceil(this.from / step) * step; cycle < this.to; cycle += step) {
      this.pen.fillStyle = "#e4e8ec";
      this.pen.fillRect(Math.round(this.xOf(cycle)), 0, 1, height);
      this.pen.fillStyle = "#5f6b7a";
      this.pen.fillText(counted(cycle), this.xOf(cycle) + 4, AXIS / 2);
    }
  }

  // Slices narrower than a pixel share its column by their lengths. Returns the waits with arrows.
  drawLane(lane) {
    const { slices } = this.lanes[lane];
    const top = this.yOf(lane) + 1;
    const columns = new Map();
    const waits = [];
    for (let index = firstAfter(slices, this.from); slices[index]?.start < this.to; ++index) {
      const slice = slices[index];
      const left = Math.max(GUTTER, this.xOf(slice.start));
      const right = this.xOf(Math.min(slice.end, this.to));
      if (slice.cause && slice.end <= this.to && right - left >= NARROWEST_WAIT_WITH_ARROW) waits.push([lane, slice]);
      if (right - left >= 1) {
        this.drawSlice(slice.label, left, right - left, top);
        continue;
      }
      for (let x = Math.floor(left); x < right; ++x) {
        const shares = columns.get(x) ?? columns.set(x, {}).get(x);
        shares[slice.label.colour] = (shares[slice.label.colour] ?? 0) + Math.min(right, x + 1) - Math.max(left, x);
      }
    }
    for (const [x, shares] of columns) {
      let bottom = top + ROW - 2;
      for (const colour of Object.keys(shares).sort()) {
        const height = shares[colour] * (ROW - 2);
        this.pen.fillStyle = colour;
        this.pen.fillRect(x, (bottom -= height), 1, height);
      }
    }
    return waits;
  }

  drawSlice(label, left, width, top) {
    const { pen } = this;
    pen.fillStyle = label.colour;
    pen.fillRect(left, top, width > 5 ? width - 1 : width, ROW - 2);
    if (width < 12 || pen.measureText(label.name).width > width - 6) return;
    pen.fillStyle = "#10161d";
    pen.fillText(label.name, left + 3, top + ROW / 2 - 1);
  }

  // One from another tile comes down from the axis.
  drawArrow(lane, { end, cause }) {
    const { pen } = this;
    const [x, y] = [this.xOf(end), this.yOf(lane) + ROW / 2];
    const fromX = this.xOf(cause.at + 0.5);
    const fromY = cause.tile === this.tile ? this.yOf(cause.lane) + ROW / 2 : AXIS;
    const angle = Math.atan2(y - fromY, x - fromX);
    pen.strokeStyle = pen.fillStyle = "#1d2733b0";
    pen.beginPath();
    pen.moveTo(fromX, fromY);
    pen.lineTo(x, y);
    pen.stroke();
    pen.beginPath();
    pen.moveTo(x, y);
    for (const turn of [-0.4, 0.4]) pen.lineTo(x - 7 * Math.cos(angle + turn), y - 7 * Math.sin(angle + turn));
    pen.fill();
  }
}

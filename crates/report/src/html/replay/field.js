// The replay's map. All its lengths are in squares, and a box is a left, a top, a width and a height.

// A map whose squares would have fewer pixels is shown in part, with the second number of them.
const [SMALLEST_SQUARE, ZOOMED_SQUARE] = [18, 26];
const SMALLEST_TOKEN = 14;
// The squares kept in view around a token, which leaves room for the numbers along the edges.
const MARGIN = 1.5;
// In pixels: the numbers along the edges of a part of a map, and the strips that they stand on.
const [EDGE_FONT, EDGE_HEIGHT, EDGE_WIDTH] = [11, 15, 24];
const WALK_MILLISECONDS = 350;

const placed = ([x, y]) => `translate(${x}px, ${y}px)`;
const holds = (outer, inner) =>
  [0, 1].every((axis) => outer[axis] <= inner[axis] + 0.01 && outer[axis] + outer[axis + 2] >= inner[axis] + inner[axis + 2] - 0.01);

function around(points, margin) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const along = points.map((point) => point[axis]);
    return [Math.min(...along) - margin, Math.max(...along) + margin];
  });
  return [left, top, right - left, bottom - top];
}

// From one token's rim to another's.
function between([from, to], radius) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const share = Math.min(radius / length, 0.28);
  return [share, 1 - share].map((along) => [0, 1].map((axis) => from[axis] + (to[axis] - from[axis]) * along));
}

function drawn(tag, attributes, text = "") {
  const part = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) part.setAttribute(name, value);
  return Object.assign(part, { textContent: text });
}

// The coordinates along the top and the left of the part of a map that is in view. A pixel is `pixel` squares wide.
function edges(backdrop, [left, top, width, height], pixel) {
  const [[columns, rows], [firstRow, rowHeight]] = ["size", "rows"].map((key) => backdrop.dataset[key].split(" ").map(Number));
  const [font, thick, wide] = [EDGE_FONT, EDGE_HEIGHT, EDGE_WIDTH].map((pixels) => pixels * pixel);
  const every = [1, 2, 5, 10, 25].find((squares) => squares >= wide) ?? 50;
  const numbers = (count) => Array.from({ length: Math.ceil(count / every) }, (_, index) => index * every);
  const across = numbers(columns).map((x) => [x, x + 0.5]).filter(([, at]) => at > left + wide + font / 2 && at < left + width - font);
  const down = numbers(rows).map((y) => [y, firstRow + y * rowHeight]).filter(([, at]) => at > top + thick + font / 3 && at < top + height - font / 2);
  return [
    drawn("rect", { x: left, y: top, width, height: thick }),
    drawn("rect", { x: left, y: top + thick, width: wide, height: height - thick }),
    ...across.map(([number, x]) => drawn("text", { class: "column", x, y: top + thick / 2, "font-size": font }, number)),
    ...down.map(([number, y]) => drawn("text", { class: "row", x: left + wide / 2, y, "font-size": font }, number)),
  ];
}

// Takes over `field`, and calls `choose` with the card of a token that is clicked. Returns what shows a step.
function startField(field, choose) {
  const [scenes, sketches, shapes] = JSON.parse(field.dataset.scenes);
  const [svg, zoom] = [field.querySelector("svg"), field.querySelector("#zoom")];
  const [tokens, backdrops, keys] = [".token", ".backdrop", ".grounds"].map((kind) => [...field.querySelectorAll(kind)]);
  const part = (id) => field.querySelector(`#${id}`);
  let [shown, view] = [[0], null];

  // The part of a map to show: where everybody is if that fits, or else the action. It moves only when it must.
  function frame(bounds, everybody, action) {
    const pixels = svg.getBoundingClientRect();
    const isSmall = Math.min(pixels.width / bounds[2], pixels.height / bounds[3]) >= SMALLEST_SQUARE;
    zoom.hidden = isSmall;
    if (isSmall || pixels.width === 0 || zoom.ariaPressed === "true" || everybody.length === 0) return bounds;
    const room = [pixels.width, pixels.height].map((length) => length / ZOOMED_SQUARE);
    const fits = (box) => box[2] <= room[0] && box[3] <= room[1];
    const all = around(everybody, MARGIN);
    const wanted = fits(all) || action.length === 0 ? all : around(action, MARGIN);
    const scale = Math.max(1, wanted[2] / room[0], wanted[3] / room[1]);
    const [[left, width], [top, height]] = [0, 1].map((axis) => {
      const size = Math.min(room[axis] * scale, bounds[axis + 2]);
      const start = wanted[axis] + (wanted[axis + 2] - size) / 2;
      return [Math.min(Math.max(start, bounds[axis]), bounds[axis] + bounds[axis + 2] - size), size];
    });
    return view?.[2] === width && view[3] === height && holds(view, wanted) ? view : [left, top, width, height];
  }

  function show(step, activeCard) {
    const isNext = step === shown[0] + 1;
    shown = [step, activeCard];
    const past = scenes.slice(0, step + 1);
    const map = past.findLast((scene) => "map" in scene)?.map ?? null;
    field.hidden = map === null;
    if (field.hidden) return;
    backdrops.forEach((backdrop, index) => backdrop.classList.toggle("off", index !== map));
    keys.forEach((key, index) => key.classList.toggle("off", index !== map));
    const bounds = backdrops[map].dataset.bounds.split(" ").map(Number);
    svg.style.aspectRatio = `${bounds[2]} / ${bounds[3]}`;
    svg.style.maxWidth = `${bounds[2] * 3.5}rem`;

    const spots = Object.assign({}, ...past.map((scene) => scene.tokens));
    const sketch = sketches[scenes[step].sketch] ?? {};
    const trail = sketches[sketch.during] ?? sketch;
    const active = tokens.findIndex((token) => token.dataset.card !== undefined && token.dataset.card === activeCard);
    const action = [...(trail.walk ?? []), ...(sketch.aim ?? []), spots[sketch.token], spots[active]].filter(Boolean);
    view = frame(bounds, Object.values(spots).filter((spot) => spot?.[2] >= 0), action);
    svg.setAttribute("viewBox", view.join(" "));
    const squarePixels = svg.getScreenCTM().a || SMALLEST_TOKEN;
    const scale = Math.max(1, SMALLEST_TOKEN / squarePixels);
    svg.classList.toggle("partial", view !== bounds);
    part("edges").replaceChildren(...(view === bounds ? [] : edges(backdrops[map], view, 1 / squarePixels)));
    svg.style.setProperty("--scale", scale);

    tokens.forEach((token, index) => {
      const spot = spots[index];
      token.classList.toggle("off", !spot);
      if (!spot) return;
      token.getAnimations().forEach((walk) => walk.cancel());
      token.style.transform = placed(spot);
      token.style.setProperty("--health", Math.max(spot[2], 0) * 100);
      token.classList.toggle("active", index === active);
      token.classList.toggle("fallen", spot[2] < 0);
      // The fallen lie under whoever steps on their square.
      if (spot[2] < 0) token.parentNode.prepend(token);
    });
    part("shapes").setAttribute("transform", backdrops[map].dataset.lattice ?? "scale(1)");
    for (const kind of ["range", "area"]) part(kind).setAttribute("d", shapes[sketch[kind]] ?? "M0 0");
    part("walk").setAttribute("points", (trail.walk ?? []).join(" "));
    const aim = sketch.aim ? between(sketch.aim, 0.42 * scale) : [];
    for (const arrow of field.querySelectorAll(".aim")) arrow.setAttribute("points", aim.join(" "));
    svg.style.setProperty("--actor", tokens[trail.token]?.style.getPropertyValue("--color") ?? "var(--muted)");

    const squares = sketch.walk?.slice(sketch.resumes ?? 0) ?? [];
    const walks = squares.length > 1 && scenes[step].tokens?.[sketch.token] && scenes[step - 1]?.sketch !== scenes[step].sketch;
    if (isNext && walks && !matchMedia("(prefers-reduced-motion)").matches) {
      tokens[sketch.token].animate({ transform: squares.map(placed) }, WALK_MILLISECONDS);
    }
  }

  zoom.addEventListener("click", () => {
    zoom.ariaPressed = String(zoom.ariaPressed !== "true");
    show(...shown);
  });
  for (const token of tokens) token.addEventListener("click", () => token.dataset.card && choose(token.dataset.card));
  window.onresize = () => field.isConnected && show(...shown);
  return show;
}


// Shows the value under the pointer, and turns surfaces. It lays out nothing: each view of a surface
// comes ready made from chart/surface.rs, as a frame and a matrix that places the corners.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const figure = document.getElementById("figure");
const picture = figure.querySelector("svg");
const tip = document.getElementById("tip");
const marker = figure.appendChild(Object.assign(document.createElement("div"), { id: "marker", hidden: true }));
const size = picture.viewBox.baseVal;
figure.style.maxWidth = `${1.6 * size.width}px`;

function showTip(event, found) {
  tip.hidden = !found;
  marker.hidden = !found?.isCorner;
  if (!found) return;
  tip.textContent = found.text;
  const place = (at, length, room) => (at + 14 + length < room ? at + 14 : Math.max(0, at - 14 - length));
  tip.style.left = `${place(event.clientX, tip.offsetWidth, innerWidth)}px`;
  tip.style.top = `${place(event.clientY, tip.offsetHeight, innerHeight)}px`;
  marker.style.left = `${(100 * found.at[0]) / size.width}%`;
  marker.style.top = `${(100 * found.at[1]) / size.height}%`;
}

const surfaces = [...picture.querySelectorAll(".surface")].map((element, index) => {
  const surface = data.surfaces[index];
  return { ...surface, element, view: surface.views[surface.home[1]][surface.home[0]] };
});
const cornersOf = (face) => face.dataset.corners.split(" ");
const locate = ({ view, places }, corner) =>
  view.matrix.map((row) => places[corner].reduce((sum, value, axis) => sum + value * row[axis], row[3]));

/** The values that the pointer may mean: the corners of the face under it, or the areas around it. */
function candidates(target, x, y) {
  const face = target.closest("[data-corners]");
  if (face) {
    const surface = surfaces.find(({ element }) => element.contains(face));
    return cornersOf(face).map((corner) => ({ at: locate(surface, corner), text: surface.tips[corner], isCorner: true }));
  }
  return data.tips
    .filter(([[left, top, width, height]]) => x >= left && x <= left + width && y >= top && y <= top + height)
    .map(([[left, top, width, height], text]) => ({ at: [left + width / 2, top + height / 2], text }));
}

function show(surface, view) {
  if (view === surface.view) return;
  const [frame, mesh] = surface.element.children;
  const reverse = (group) => [...group.children].reverse().forEach((child) => group.append(child));
  if (view.near[0] !== surface.view.near[0]) reverse(mesh);
  if (view.near[1] !== surface.view.near[1]) [...mesh.children].forEach(reverse);
  surface.view = view;
  frame.innerHTML = view.frame;
  for (const face of mesh.querySelectorAll("[data-corners]")) {
    const points = cornersOf(face).map((corner) => locate(surface, corner)).join(" ");
    for (const shape of face.children) shape.setAttribute("points", points);
  }
}

/** How far the surfaces are turned and tilted from home, in views. */
let [turned, tilted] = [0, 0];
let grip = null;

function turn(right, down) {
  const { views, home } = surfaces[0];
  const around = views[0].length;
  turned = (turned + (right % around) + around) % around;
  tilted = Math.min(views.length - 1 - home[1], Math.max(-home[1], tilted + down));
  const [column, row] = [(home[0] + Math.round(turned)) % around, home[1] + Math.round(tilted)];
  for (const surface of surfaces) show(surface, surface.views[row][column]);
  showTip();
}

picture.addEventListener("pointermove", (event) => {
  if (grip) {
    turn((event.clientX - grip.clientX) / 30, (event.clientY - grip.clientY) / 40);
    grip = event;
    return;
  }
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
  const distance = ({ at }) => Math.hypot(at[0] - x, at[1] - y);
  const found = candidates(event.target, x, y).filter(({ text }) => text);
  showTip(event, found.sort((a, b) => distance(a) - distance(b))[0]);
});
figure.addEventListener("pointerleave", () => showTip());

for (const { element } of surfaces) {
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    grip = event;
  });
  element.addEventListener("lostpointercapture", () => (grip = null));
  element.addEventListener("dblclick", () => turn(-turned, -tilted));
  element.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    turn(...step);
  });
}
if (surfaces.length) {
  picture.style.touchAction = "pinch-zoom";
  document.getElementById("help").append(" Drag, or use the arrow keys, to turn it. Double-click to reset.");
}

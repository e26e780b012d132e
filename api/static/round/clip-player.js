// A round's clip and deciding frames, with its events marked and an overlay that can be turned off.
import { button, html, svg } from "../common/dom.js";
import { markTile } from "../common/game/camera-picture.js";
import { listed, t } from "../words/translate.js";

const asTile = ([face, status, ...at]) => ({ face, status, corners: [0, 2, 4, 6].map((place) => at.slice(place, place + 2)) });

// Gives the node, and a way to show the moment of an event, if a clip has it.
export function scrubber(media, events, address) {
  const overlay = svg("svg", { "aria-hidden": true });
  const figure = html("figure", "picture");
  const transport = html("div", "actions");
  const clips = media.filter(({ role }) => role === "clip");
  const frames = media.filter(({ role }) => role === "frame");
  const kinds = new Map(events.map(({ seq, kind }) => [seq, kind]));

  function stage(view, size) {
    overlay.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    overlay.replaceChildren();
    figure.replaceChildren(view, overlay);
  }

  function showFrame({ file, size, seats }) {
    stage(Object.assign(html("img", ""), { src: address(file), alt: t("The table, with each tile marked") }), size);
    overlay.append(...Object.values(seats).flat().map(markTile));
    transport.replaceChildren(Object.assign(html("a", "", t("Open it at full size")), { href: address(file), target: "_blank" }));
  }

  async function showClip(clip, time) {
    const video = Object.assign(html("video", ""), { src: address(clip.file), muted: true, playsInline: true, ariaLabel: t("The clip") });
    const range = Object.assign(html("input", ""), { type: "range", step: "any", ariaLabel: t("Time in the clip") });
    const track = html("div", "track", range);
    const play = button(t("Play the clip"), () => (video.paused ? video.play() : video.pause()));
    let readings = [];
    const redraw = () => {
      if (!video.isConnected) return;
      range.value = video.currentTime;
      const [, rows = []] = readings.findLast(([at]) => at <= video.currentTime + 0.01) ?? [];
      overlay.replaceChildren(...rows.map(asTile).map(markTile));
    };
    stage(video, clip.size);
    transport.replaceChildren(play, track);
    range.oninput = () => { video.currentTime = Number(range.value); };
    video.ontimeupdate = redraw;
    video.onplay = video.onpause = () => { play.textContent = video.paused ? t("Play the clip") : t("Pause"); };
    video.onloadedmetadata = () => {
      range.max = video.duration;
      video.currentTime = time;
      track.append(...clip.marks.map(([seq, at]) => {
        const mark = html("i", kinds.get(seq) ?? "");
        mark.style.left = `${Math.min(at / video.duration, 1) * 99}%`;
        return mark;
      }));
    };
    readings = clip.overlay ? await fetch(address(clip.overlay)).then((response) => response.json())
      : frames.map(({ clip_s: at, seats }) => [[at, Object.values(seats).flat().map(({ face, status, corners }) =>
        [face, status, ...corners.flat()])], [at + 0.2, []]]).flat();
    redraw();
  }

  const lastVerdict = (clip) => clip.marks.findLast(([seq]) => kinds.get(seq) === "outcome")?.[1] ?? frames[0]?.clip_s ?? 0;
  const shows = Object.assign(html("input", ""), {
    type: "checkbox", checked: true, onchange: () => figure.classList.toggle("plain", !shows.checked),
  });
  const views = html("div", "actions", html("label", "tick", shows, t("Overlay")),
    ...clips.map((clip) => button(t("The clip"), () => showClip(clip, lastVerdict(clip)))),
    ...frames.map((frame, place) => button(t("Frame {0}: {1}", place + 1, listed(Object.keys(frame.seats))), () => showFrame(frame))));
  if (clips.length) showClip(clips[0], lastVerdict(clips[0]));
  else if (frames.length) showFrame(frames.at(-1));
  return {
    nodes: clips.length || frames.length ? [figure, transport, views] : [],
    seeker(seq) {
      const [clip, mark] = clips.map((each) => [each, each.marks.find(([marked]) => marked === seq)]).find(([, found]) => found) ?? [];
      return clip && (() => showClip(clip, mark[1]).then(() => figure.scrollIntoView({ block: "nearest" })));
    },
  };
}

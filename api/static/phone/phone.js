// Sends this phone's camera to the table, a JPEG at a time, so that frames never queue.
import { stayAwake } from "../common/wake-lock.js";
import { tell } from "../common/dom.js";
import { said, t } from "../words/translate.js";

const LEAST_GAP_MS = 100;
const RETRY_MS = 1000;
const node = (id) => document.getElementById(id);
const video = node("view");
const canvas = document.createElement("canvas");
const sender = crypto.randomUUID();
const pause = (ms) => new Promise((resolve) => { setTimeout(resolve, ms); });

async function openCamera() {
  if (video.srcObject?.active) return;
  const wanted = { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1080 } };
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: wanted }).catch((error) => {
    throw new Error(t("the browser gave no camera ({0}). Allow it for this page", error.name));
  });
}

async function sendFrame() {
  await video.play();
  // A hidden or muted camera repeats its last frame, which must not pass for a live one.
  if (document.hidden || video.srcObject.getVideoTracks()[0].muted) throw new Error(t("the camera is paused"));
  [canvas.width, canvas.height] = [video.videoWidth, video.videoHeight];
  canvas.getContext("2d").drawImage(video, 0, 0);
  const response = await fetch(`frame?sender=${sender}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${location.hash.slice(1)}` },
    body: await new Promise((resolve) => { canvas.toBlob(resolve, "image/jpeg", 0.85); }),
    signal: AbortSignal.timeout(5000),
  }).catch(() => {
    throw new Error(t("no contact with the table"));
  });
  if (!response.ok) throw new Error((await response.json()).detail);
}

stayAwake((held) => {
  node("awake").textContent = held ? t("The screen will stay on.") : t("Turn the screen's auto-lock off: this browser cannot.");
});
for (;;) {
  const gap = pause(LEAST_GAP_MS);
  try {
    await openCamera();
    await sendFrame();
    tell(node("problem"), null);
    node("status").textContent = t("Sending {0} x {1}", canvas.width, canvas.height);
  } catch (error) {
    tell(node("problem"), t("Not sending: {0}. Trying again.", said(error.message)));
    node("status").textContent = "";
    await pause(RETRY_MS);
  }
  await gap;
}

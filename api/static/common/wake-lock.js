/**
 * Keeps the screen on. A browser drops the lock whenever the page is hidden, so it is taken again.
 * @param {(isHeld: boolean) => void} [onResult] Is called after each try.
 */
export function keepScreenOn(onResult) {
  async function takeLock() {
    if (document.hidden) return;
    const lock = await navigator.wakeLock?.request("screen").catch(() => null);
    onResult?.(Boolean(lock));
  }

  document.addEventListener("visibilitychange", takeLock);
  takeLock();
}

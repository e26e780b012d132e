// Keeps the screen on. A browser drops the lock whenever the page is hidden.

export function stayAwake(onResult = () => {}) {
  async function hold() {
    if (document.hidden) return;
    const lock = await navigator.wakeLock?.request("screen").catch(() => null);
    onResult(Boolean(lock));
  }

  document.addEventListener("visibilitychange", hold);
  hold();
}

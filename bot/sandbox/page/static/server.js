// Where the person is, and the two requests that the page makes: watch, and act.

export const here = { person: sessionStorage.person ?? "", place: "", thread: "", linked: "" };

let watching = new AbortController();
let noticeTimer;

export function go(changes) {
  Object.assign(here, { linked: "" }, changes);
  sessionStorage.person = here.person;
  watching.abort();
}

// Goes to the message that a permalink names. Returns false for any other address.
export function goToPermalink(url) {
  const [, place, seconds, micros] = url.pathname.match(/^\/archives\/(\w+)(?:\/p(\d+)(\d{6}))?$/) ?? [];
  if (!place || url.port !== location.port || !["127.0.0.1", location.hostname].includes(url.hostname)) return false;
  go({ place, thread: url.searchParams.get("thread_ts") ?? "", linked: seconds ? `${seconds}.${micros}` : "" });
  return true;
}

export async function watch(draw) {
  let since = "";
  for (;;) {
    watching = new AbortController();
    const { signal } = watching;
    try {
      const response = await fetch(`/page/screen?${new URLSearchParams({ ...here, since })}`, { signal });
      const screen = await response.json();
      draw(screen, since === "");
      since = screen.version;
    } catch (error) {
      since = "";
      if (signal.aborted) continue;
      console.error(error);
      notify("The sandbox is not answering. Is it still running?");
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  }
}

// `files` are [field, File] pairs. Resolves to whether the action was taken.
export async function act(action, files = []) {
  const body = new FormData();
  body.append("action", JSON.stringify(action));
  for (const [field, file] of files) body.append(`file:${field}`, file);
  try {
    const response = await fetch(`/page/action?${new URLSearchParams(here)}`, { method: "POST", body });
    if (!response.ok) notify(await response.text());
    return response.ok;
  } catch {
    notify("That did not reach the sandbox.");
    return false;
  }
}

function notify(text) {
  const notice = document.getElementById("notice");
  Object.assign(notice, { textContent: text, hidden: false });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), 5000);
}

// A game opens when its first move is clicked, and is counted once, when a move leads to its last page.
// Reloading and going back make no move, so they count nothing.
(() => {
  const names = {{ names | tojson }};
  const script = document.currentScript;
  const key = "ttt:" + new URL(".", location.href).pathname + names;
  const read = (store, fallback) => {
    try { return JSON.parse(window[store].getItem(key)) ?? fallback; } catch { return fallback; }
  };
  const write = (store, value) => {
    try { window[store].setItem(key, JSON.stringify(value)); } catch { /* Storage is turned off. */ }
  };
  // Some hosts drop the .html.
  const page = (address) => new URL(address, location.href).pathname.replace(/\.html$/, "");
  const tally = () => read("localStorage", [0, 0, 0]);

  if (read("sessionStorage", null) === page(location.href)) {
    const reply = document.querySelector("meta[http-equiv=refresh]");
    if (reply) write("sessionStorage", page(reply.content.split("url=")[1]));
    if ("winner" in script.dataset) {
      write("localStorage", tally().map((count, index) => count + (index === Number(script.dataset.winner))));
      write("sessionStorage", null);
    }
  }
  for (const link of document.querySelectorAll("svg a")) {
    link.addEventListener("click", () => {
      if ("opening" in script.dataset || read("sessionStorage", null)) write("sessionStorage", page(link.getAttribute("href")));
    });
  }

  const line = document.createElement("p"), score = document.createElement("span"), reset = document.createElement("button");
  const show = () => (score.textContent = tally().map((count, index) => `${names[index]} ${count}`).join(" / "));
  score.id = "score";
  reset.textContent = "Reset";
  reset.addEventListener("click", () => { write("localStorage", [0, 0, 0]); show(); });
  addEventListener("pageshow", show);
  line.append(score, reset);
  script.after(line);
  show();
})();

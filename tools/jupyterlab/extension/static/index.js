// A JupyterLab extension with no plugin, which only adds a style sheet.
document.head.append(
  Object.assign(document.createElement("link"), {
    rel: "stylesheet",
    href: new URL("solutions.css", document.currentScript.src),
  }),
);

// JupyterLab calls `init` on each extension that it loads.
(window._JUPYTERLAB ??= {})["is-this-coin-fair"] = { init() {} };

// What JupyterLite lacks for want of a server.

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const isStill = (kind) => kind === "text/html" || kind.startsWith("image/");

while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 50));
const app = window.jupyterapp;

// As server.py does: a saved widget view reopens as "model not found", and hides the still.
const contents = app.serviceManager.contents;
const save = contents.save.bind(contents);
contents.save = (path, model) => {
  const saved = structuredClone(model);
  for (const cell of saved?.content?.cells ?? []) {
    for (const { data = {} } of cell.outputs ?? []) {
      if (Object.keys(data).some(isStill)) delete data[WIDGET_VIEW];
    }
  }
  return save(path, saved);
};

// Passes the server's payload to the script named by `kind`. Each exports `create(root, component)`,
// which returns `render(data, rows, dark)`.

const instances = new WeakMap();

export default async function mount(component) {
  const { parentElement, data: payload } = component;
  const { create } = await import(`./${payload.kind}.js`);
  if (!instances.has(parentElement)) {
    const root = document.createElement("div");
    root.className = `colexis ${payload.kind}`;
    parentElement.append(root);
    const latestComponent = { ...component };
    instances.set(parentElement, { root, latestComponent, render: create(root, latestComponent) });
  }
  const instance = instances.get(parentElement);
  Object.assign(instance.latestComponent, component);
  const dark = getComputedStyle(instance.root).colorScheme === "dark";
  if (instance.data !== payload.data || instance.rowsJson !== payload.rows || instance.dark !== dark) {
    if (instance.rowsJson !== payload.rows) instance.rows = JSON.parse(payload.rows);
    Object.assign(instance, { data: payload.data, rowsJson: payload.rows, dark });
    await instance.render(JSON.parse(payload.data), instance.rows, dark);
  }
  return () => instance.root.dispatchEvent(new Event("unmount"));
}

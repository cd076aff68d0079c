export const words = JSON.parse(document.getElementById("words").textContent);

export function fill(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

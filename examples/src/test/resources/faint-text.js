// Returns the texts whose contrast with what is behind them is under WCAG's 4.5 to 1.
const canvas = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});

function luminance(layers) {
  for (const colour of layers) {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
  }
  const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data]
    .map(level => level / 255)
    .map(level => level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function behind(element) {
  if (!element) {
    return [matchMedia('(prefers-color-scheme: dark)').matches ? '#121212' : '#fff'];
  }
  return [...behind(element.parentElement), getComputedStyle(element).backgroundColor];
}

function hasText(element) {
  return element.matches('textarea, select, input:not([type=checkbox], [type=radio])')
    || [...element.childNodes].some(node => node.nodeType === Node.TEXT_NODE && node.data.trim());
}

// What lies behind a drawing's text is not its ancestor, so drawings are left out.
return [...document.body.querySelectorAll(':not(svg *, :disabled)')]
  .filter(element => element.checkVisibility() && hasText(element))
  .flatMap(element => {
    const ground = behind(element);
    const both = [luminance(ground), luminance([...ground, getComputedStyle(element).color])];
    const contrast = (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
    return contrast < 4.5 ? [`${contrast.toFixed(1)} ${element.outerHTML.slice(0, 80)}`] : [];
  });

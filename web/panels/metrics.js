// A report's metrics, each beside the same for the unrestored picture.
import { html, table } from '../dom.js';

/** @type {Record<string, string>} The arrow says which way is better. */
const NAMES = {
  psnr: 'PSNR, dB ↑',
  ssim: 'SSIM ↑',
  lpips_vgg: 'LPIPS, VGG ↓',
  lpips_alex: 'LPIPS, AlexNet ↓',
  levenshtein: 'Edit distance ↓',
  trs: 'Text recovery ↑',
  lls: 'Log Levenshtein ↑',
  seam: 'Seam, best at 1',
  grain: 'Grain, best at 1',
};

/** @param {string} name */
function label(name) {
  const whole = name.replace(/_masked$/, '');
  const words = NAMES[whole] ?? whole.replaceAll('_', ' ');
  return html('span', {}, words, whole !== name && html('small', {}, ' in the mask'));
}

/** @param {unknown} value */
function figure(value) {
  if (typeof value !== 'number') return '–';
  return Number.isInteger(value) ? `${value}` : value.toFixed(Math.abs(value) < 10 ? 3 : 1);
}

/** @param {import('../client/stele.js').Report} report */
export function metricsTable({ metrics, metrics_before }) {
  const rows = Object.entries(metrics ?? {})
    .filter(([, value]) => typeof value === 'number')
    .map(([name, value]) => [label(name), figure(metrics_before?.[name]), figure(value)]);
  if (!rows.length) return html('p', { class: 'aside' }, 'Nothing could be measured.');
  const caveat = 'The reading guided the restoration, so the text’s scores are no evidence for it.';
  return html(
    'div',
    {},
    table(['Measure', 'Before', 'After'], rows),
    metrics?.text?.guided && html('p', { class: 'aside' }, caveat),
  );
}

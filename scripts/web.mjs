// @ts-check
// The end of scripts/web. Arguments: the folder that holds site and node_modules, then `serve` or nothing.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const [home, serveOnly] = process.argv.slice(2);
const require = createRequire(join(home, 'site'));

const [WIDTH, HEIGHT] = [480, 360];

/** @type {Record<string, [file: string, type: string] | undefined>} */
const FILES = {
  '/': ['index.html', 'text/html'],
  '/web.js': ['web.js', 'text/javascript'],
  '/web_bg.wasm': ['web_bg.wasm', 'application/wasm'],
};

// SwiftShader is Chromium's software Vulkan. Unless the compositor uses it too, presenting destroys the device.
const FLAGS = {
  WebGPU: [
    '--enable-unsafe-webgpu',
    '--use-webgpu-adapter=swiftshader',
    '--enable-features=Vulkan',
    '--use-vulkan=swiftshader',
    '--use-angle=swiftshader',
  ],
  WebGL2: ['--disable-features=WebGPU,WebGPUService', '--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
};

/** What Chromium says of a page that does nothing wrong: that WebGPU is off, and that reading back takes time. */
const HARMLESS = /WebGPU is experimental|No available adapters|Failed to create WebGPU Context Provider|GPU stall due to ReadPixels/;

/** Makes a page list how each pipeline is made, with its label. */
const NOTE_PIPELINES = `
  globalThis.made = [];
  for (const method of ['Render', 'Compute'].flatMap((kind) => ['', 'Async'].map((end) => 'create' + kind + 'Pipeline' + end))) {
    const device = globalThis.GPUDevice?.prototype ?? {};
    const create = device[method];
    device[method] = function (descriptor) {
      made.push([method, descriptor.label]);
      return create.call(this, descriptor);
    };
  }`;

/**
 * The linear colour that the example must show at a pixel, by Lambert's law. Null on the ball's outline.
 * @param {number} column
 * @param {number} row
 * @param {number} level
 * @returns {number[] | null}
 */
function expected(column, row, level) {
  const [x, y] = [column + 0.5 - WIDTH / 2, HEIGHT / 2 - row - 0.5].map((pixels) => (pixels * 2.5) / HEIGHT);
  if (Math.hypot(x, y) > 1.01) return [0, 0, 0];
  if (Math.hypot(x, y) > 0.97) return null;
  const light = (0.3 + 2.5 * Math.max(0, (x + 2 * y + 2 * Math.sqrt(1 - x * x - y * y)) / 3)) / Math.PI;
  const t = Math.min(1, Math.max(0, (level + 0.08 * Math.sin(9 * x) - y + 0.02) / 0.04));
  const painted = t * t * (3 - 2 * t);
  const [base, paint, glow] = [[0.2, 0.45, 0.8], [0.9, 0.15, 0.02], [0.15, 0.02, 0]];
  return base.map((_, c) => (1 - painted) * base[c] * light + painted * (paint[c] * light + glow[c]));
}

/** @type {(linear: number) => number} */
const encode = (linear) => 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);

/**
 * The furthest that a screenshot of the canvas is from what is expected, in steps of 8-bit sRGB.
 * @param {Buffer} png
 * @param {number} level
 * @returns {number}
 */
function worstError(png, level) {
  const { width, height, data } = require('pngjs').PNG.sync.read(png);
  assert.deepEqual([width, height], [WIDTH, HEIGHT]);
  let worst = 0;
  for (let pixel = 0; pixel < width * height; pixel++) {
    // SwiftShader snaps vertices to a sixteenth of a pixel, which shows on the paint's steep edge.
    const [above, below] = [-1 / 16, 1 / 16].map((dy) => expected(pixel % width, Math.floor(pixel / width) + dy, level));
    if (!above || !below) continue;
    for (let c = 0; c < 3; c++) {
      const [low, high] = [above[c], below[c]].map(encode).sort((a, b) => a - b);
      worst = Math.max(worst, low - data[4 * pixel + c], data[4 * pixel + c] - high);
    }
  }
  return worst;
}

/**
 * Checks the page on one backend, and gives the pixels of its last picture.
 * @param {string} url
 * @param {keyof typeof FLAGS} backend
 * @returns {Promise<Buffer>}
 */
async function check(url, backend) {
  const options = { executablePath: process.env.CHROMIUM, args: FLAGS[backend] };
  const browser = await require('playwright-core').chromium.launch(options);
  /** @type {string[]} WebGPU reports invalid shaders and commands as warnings. */
  const complaints = [];
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (/** @type {Error} */ error) => complaints.push(String(error)));
    page.on('console', (/** @type {{ text(): string }} */ message) => {
      if (backend === 'WebGPU' || !HARMLESS.test(message.text())) complaints.push(message.text());
    });
    await page.addInitScript(NOTE_PIPELINES);
    await page.goto(url);
    const [canvas, slider, output] = ['canvas', 'input', 'output'].map((tag) => page.locator(tag));
    assert.match(await output.filter({ hasNotText: 'Loading' }).textContent(), new RegExp(`^Drawn by ${backend}`));

    if (backend === 'WebGPU') {
      assert.equal(await page.evaluate(`import('./web.js').then((web) => web.squares()).then(String)`), '4,9,16');
      const made = await page.evaluate(`made.filter(([, label]) => /material|lib\\.rs/.test(label)).map(([method]) => method)`);
      assert.deepEqual(made, ['createRenderPipelineAsync', 'createComputePipelineAsync'], 'a pipeline held up the page');
    }
    for (const level of [-0.5, 0.6, 0.1]) {
      await slider.fill(String(level));
      const worst = worstError(await canvas.screenshot(), level);
      console.log(`${backend}, slider at ${level}: the worst pixel is off by ${worst.toFixed(1)} of 255`);
      assert(worst <= 1, 'the canvas shows the wrong picture');
    }
    const { data } = require('pngjs').PNG.sync.read(await canvas.screenshot());
    const saved = join(home, `${backend}.png`);
    writeFileSync(saved, await page.locator('body').screenshot());

    await canvas.click({ position: { x: 250, y: 220 } });
    /** @type {number[]} */
    const picked = JSON.parse(await output.filter({ hasText: '[' }).textContent());
    console.log(`read back: ${picked}`);
    assert(expected(250, 220, 0.1)?.every((linear, c) => Math.abs(linear - picked[c]) < 0.002), 'the wrong colour');
    assert.equal(await page.evaluate(`import('./web.js').then((web) => web.without_canvas())`), '[0.75, 0.25, 0, 1]');
    assert.equal(complaints.length, 0, 'the page complained');
    console.log(`Passed in Chromium ${browser.version()}. The page is in ${saved}`);
    return data;
  } finally {
    complaints.forEach((complaint) => console.error(complaint));
    await browser.close();
  }
}

/** @param {string} url */
async function checkBoth(url) {
  const [first, second] = [await check(url, 'WebGPU'), await check(url, 'WebGL2')];
  const worst = first.reduce((worst, byte, at) => Math.max(worst, Math.abs(byte - second[at])), 0);
  console.log(`The two pictures differ by at most ${worst} of 255`);
  assert(worst <= 1, 'WebGL2 shows another picture than WebGPU');
}

const server = createServer((request, response) => {
  const found = FILES[request.url ?? ''];
  if (found) response.writeHead(200, { 'content-type': found[1] }).end(readFileSync(join(home, 'site', found[0])));
  else response.writeHead(404).end();
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}/`;
if (serveOnly) console.log(`Serving ${url}`);
else await checkBoth(url).finally(() => server.close());

// @ts-check
// The work of scripts/tint. Arguments: the folder that holds node_modules, then files and folders.
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/**
 * @param {string} path
 * @returns {string[]}
 */
function expand(path) {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => name.endsWith('.wgsl'));
  return names.sort().map((name) => join(path, name));
}

/**
 * Prints Tint's errors about one file.
 * @param {GPUDevice} device
 * @param {string} file
 * @returns {Promise<boolean>} whether Tint accepts it
 */
async function check(device, file) {
  device.pushErrorScope('validation');
  device.createShaderModule({ code: readFileSync(file, 'utf8') });
  const error = await device.popErrorScope();
  if (error) console.error(`${file}\n${error.message}`);
  return !error;
}

const [home, ...paths] = process.argv.slice(2);
const files = paths.flatMap(expand);
if (files.length === 0) throw new Error(`no WGSL in ${paths.join(', ')}`);

const { create } = await import(pathToFileURL(createRequire(join(home, 'index.js')).resolve('webgpu')).href);
// Dawn's null backend runs all of Tint's checks without a driver. The instance must outlive the device.
/** @type {GPU} */
export const gpu = create(['backend=null']);
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('Dawn has no adapter');
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });

let accepted = 0;
for (const file of files) accepted += Number(await check(device, file));
console.log(`Tint accepts ${accepted} of ${files.length} modules`);
process.exit(accepted === files.length ? 0 : 1);

// A WebGPU host on Dawn, which binds a shader by its layout file alone. wgsl.lua starts it, with the folder that holds
// the npm package. It answers each line of JSON on its input with one on file descriptor 3, since Dawn writes to the
// other two. Bytes travel as hexadecimal.
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const { create, globals } = await import(pathToFileURL(`${process.argv[2]}/index.js`));
Object.assign(globalThis, globals);
// Dawn polls for the driver's results with this, and would keep a core busy while the driver compiles.
globalThis.setImmediate = (action) => setTimeout(action, 1);

// The layout file's features that WebGPU calls optional.
const FEATURES = {
  "float16": "shader-f16",
  "subgroups": "subgroups",
  "clip-distance": "clip-distances",
  "texture-formats-tier1": "texture-formats-tier1",
  "texture-formats-tier2": "texture-formats-tier2",
};
const STAGES = { vertex: GPUShaderStage.VERTEX, fragment: GPUShaderStage.FRAGMENT, compute: GPUShaderStage.COMPUTE };

class Missing extends Error {}

const instances = new Map();
const devices = new Map();

async function adapterOn(backend) {
  if (!instances.has(backend)) instances.set(backend, create([`backend=${backend}`]));
  return instances.get(backend).requestAdapter(backend === "opengles" ? { featureLevel: "compatibility" } : {});
}

// A device with the default limits and just those features, on the first of the back ends that works.
async function deviceFor(backends, features) {
  const key = JSON.stringify([backends, features]);
  for (const backend of devices.has(key) ? [] : backends) {
    const adapter = await adapterOn(backend);
    if (!adapter || !features.every((feature) => adapter.features.has(feature))) continue;
    const { maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX } = adapter.limits;
    const requiredLimits = backend === "opengles"
      ? { maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX }
      : {};
    devices.set(key, await adapter.requestDevice({ requiredFeatures: features, requiredLimits }));
    break;
  }
  const wanted = features.length ? ` with ${features.join(" and ")}` : "";
  if (!devices.has(key)) throw new Missing(`a ${backends.join(" or ")} driver that Dawn accepts${wanted}`);
  return devices.get(key);
}

async function shaderModule(device, code) {
  const module = device.createShaderModule({ code });
  const { messages } = await module.getCompilationInfo();
  if (messages.length) {
    const lines = code.split("\n");
    throw new Error(messages.map((m) => `${m.type}: ${m.message}\n${m.lineNum}: ${lines[m.lineNum - 1]}`).join("\n"));
  }
  return module;
}

function resourceLayout(
  { buffer, sampler, texture, storage_texture, min_binding_size, view_dimension, format, multisampled },
) {
  if (buffer) return { buffer: { type: buffer, minBindingSize: min_binding_size } };
  if (sampler) return { sampler: { type: sampler } };
  if (texture) return { texture: { sampleType: texture, viewDimension: view_dimension, multisampled } };
  return { storageTexture: { access: storage_texture, format, viewDimension: view_dimension } };
}

// The bindings of some entry points, by group, each with its place in the layout file.
function groupsOf(layout, entries) {
  const groups = [];
  layout.bindings.forEach((row, index) => {
    const users = entries.filter((entry) => row.entries.includes(entry.name));
    if (!users.length) return;
    const visibility = users.reduce((bits, entry) => bits | STAGES[entry.stage], 0);
    (groups[row.slot.set] ??= []).push({ index, binding: row.slot.binding, visibility, ...resourceLayout(row.webgpu) });
  });
  return Array.from(groups, (group) => group ?? []);
}

function pipelineLayout(device, groups) {
  return device.createPipelineLayout({
    bindGroupLayouts: groups.map((entries) => device.createBindGroupLayout({ entries })),
  });
}

function stageOf(module, layout, entry, values = {}) {
  const given = layout.spec.filter((row) => row.name in values);
  const constants = Object.fromEntries(given.map((row) => [row.key, Number(values[row.name])]));
  return { module, entryPoint: entry.emitted_name, constants };
}

// The scalar or vector type at each location that a type takes.
function locationsOf(types, key) {
  const type = types[key];
  if (type.kind === "record") return type.fields.flatMap((field) => locationsOf(types, field.type));
  if (type.kind === "array" || type.kind === "matrix") {
    return Array(type.length ?? type.columns).fill(type.element).flatMap((element) => locationsOf(types, element));
  }
  return [{ scalar: type.element ?? key, lanes: type.lanes ?? 1 }];
}

function located(types, rows) {
  return rows.flatMap((row) =>
    locationsOf(types, row.type).map((part, i) => ({ ...row, ...part, location: row.location + i, i }))
  );
}

function vertexBuffers(layout, entry) {
  const streams = layout.streams.filter((stream) => stream.entry === entry.name);
  const buffers = streams.map((stream) => ({
    arrayStride: stream.stride,
    stepMode: stream.step,
    attributes: located(layout.types, stream.attributes).map(({ location, offset, format, type, i }) => (
      { shaderLocation: location, offset: offset + i * (layout.types[type].stride ?? 0), format }
    )),
  }));
  // The inputs of the bare form have no stream.
  const fed = buffers.flatMap((buffer) => buffer.attributes.map((attribute) => attribute.shaderLocation));
  const attributes = located(layout.types, entry.inputs).filter(({ location }) => !fed.includes(location)).map((
    { location, scalar },
  ) => (
    { shaderLocation: location, offset: 0, format: { u32: "uint32x4", i32: "sint32x4" }[scalar] ?? "float32x4" }
  ));
  return attributes.length ? [...buffers, { arrayStride: 16, attributes }] : buffers;
}

// A vertex stage that writes what a fragment stage reads.
function vertexStageFor(device, layout, entry) {
  const fields = located(layout.types, entry.inputs).map(({ location, interpolation, sampling, scalar, lanes }) => {
    const how = interpolation === "flat" || sampling === "center" ? interpolation : `${interpolation}, ${sampling}`;
    const type = lanes > 1 ? `vec${lanes}<${scalar}>` : scalar;
    return `@location(${location}) ${how === "perspective" ? "" : `@interpolate(${how})`} v${location}: ${type},`;
  });
  const code = `${layout.features.includes("float16") ? "enable f16;" : ""}
    struct Out { @builtin(position) position: vec4f, ${fields.join(" ")} }
    @vertex fn main() -> Out { return Out(); }`;
  return { module: device.createShaderModule({ code }) };
}

function targetsFor(layout, entry) {
  const targets = [];
  for (const { location, scalar, lanes } of located(layout.types, entry.outputs)) {
    const kind = { u32: "uint", i32: "sint" }[scalar] ?? "float";
    targets[location] = { format: `${["r", "rg", "rg", "rgba"][lanes - 1]}16${kind}` };
  }
  return Array.from(targets, (target) => target ?? null);
}

// Makes a pipeline of each entry point.
async function accept(device, module, { layout }) {
  for (const entry of layout.entries) {
    const stage = stageOf(module, layout, entry);
    const descriptor = { layout: pipelineLayout(device, groupsOf(layout, [entry])) };
    const depthStencil = { format: "depth32float", depthWriteEnabled: true, depthCompare: "less" };
    if (entry.stage === "compute") {
      device.createComputePipeline({ ...descriptor, compute: stage });
    } else if (entry.stage === "vertex") {
      device.createRenderPipeline({
        ...descriptor,
        depthStencil,
        vertex: { ...stage, buffers: vertexBuffers(layout, entry) },
      });
    } else {
      const fragment = { ...stage, targets: targetsFor(layout, entry) };
      device.createRenderPipeline({
        ...descriptor,
        depthStencil,
        vertex: vertexStageFor(device, layout, entry),
        fragment,
      });
    }
  }
  return {};
}

function makeBuffer(device, hex, usage, least = 0) {
  const bytes = Buffer.from(hex, "hex");
  const size = Math.ceil(Math.max(bytes.length, least) / 4) * 4;
  const buffer = device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_SRC, mappedAtCreation: true });
  new Uint8Array(buffer.getMappedRange()).set(bytes);
  buffer.unmap();
  return buffer;
}

function texelBytes(format) {
  const [, channels, bits] = format.match(/^([a-z]+)(\d+)/);
  return ((channels === "depth" ? 1 : channels.length) * bits) / 8;
}

// `levels` has the bytes of each level.
function makeTexture(device, { format, size, dimension, levels }, usage) {
  const { COPY_SRC, COPY_DST } = GPUTextureUsage;
  const texture = device.createTexture({
    format,
    size,
    dimension,
    mipLevelCount: levels.length || 1,
    usage: usage | COPY_SRC | COPY_DST,
  });
  levels.forEach((hex, mipLevel) => {
    const extent = size.map((
      length,
      axis,
    ) => (axis === 2 && dimension !== "3d" ? length : Math.max(length >> mipLevel, 1)));
    const rows = { bytesPerRow: extent[0] * texelBytes(format), rowsPerImage: extent[1] };
    device.queue.writeTexture({ texture, mipLevel }, Buffer.from(hex, "hex"), rows, extent);
  });
  return texture;
}

// Runs commands, and then reads buffers and textures back.
class Job {
  constructor(device) {
    this.device = device;
    this.encoder = device.createCommandEncoder();
    this.kept = [];
  }

  // `resources` go by their row of the layout's bindings.
  resourceFor(entry, resources) {
    const given = resources[entry.index];
    if (!given) throw new Error(`nothing was given for binding ${entry.index} of the layout`);
    if (entry.sampler) return this.device.createSampler(given.sampler);
    if (entry.buffer) {
      const isUniform = entry.buffer.type === "uniform";
      const usage = isUniform ? GPUBufferUsage.UNIFORM : GPUBufferUsage.STORAGE;
      const buffer = makeBuffer(this.device, given.bytes, usage, isUniform ? entry.buffer.minBindingSize : 0);
      this.kept.push({ key: entry.index, buffer });
      return { buffer };
    }
    const texture = makeTexture(
      this.device,
      given,
      entry.texture ? GPUTextureUsage.TEXTURE_BINDING : GPUTextureUsage.STORAGE_BINDING,
    );
    if (entry.storageTexture) this.kept.push({ key: entry.index, texture });
    return texture.createView({ dimension: (entry.texture ?? entry.storageTexture).viewDimension });
  }

  bind(pass, pipeline, groups, resources) {
    pass.setPipeline(pipeline);
    groups.forEach((group, set) => {
      const entries = group.map((entry) => ({ binding: entry.binding, resource: this.resourceFor(entry, resources) }));
      pass.setBindGroup(set, this.device.createBindGroup({ layout: pipeline.getBindGroupLayout(set), entries }));
    });
  }

  async finish() {
    const ROW = 256;
    const copies = this.kept.map(({ buffer, texture }) => {
      const size = buffer?.size ?? ROW * texture.height * texture.depthOrArrayLayers;
      const copy = this.device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
      if (buffer) this.encoder.copyBufferToBuffer(buffer, 0, copy, 0, size);
      else {this.encoder.copyTextureToBuffer({ texture }, {
          buffer: copy,
          bytesPerRow: ROW,
          rowsPerImage: texture.height,
        }, texture);}
      return copy;
    });
    this.device.queue.submit([this.encoder.finish()]);
    await Promise.all(copies.map((copy) => copy.mapAsync(GPUMapMode.READ)));
    const contents = this.kept.map(({ key, texture }, index) => {
      const hex = Buffer.from(copies[index].getMappedRange()).toString("hex");
      const rows = texture &&
        hex.match(new RegExp(`.{${2 * ROW}}`, "g")).map((row) =>
          row.slice(0, 2 * texture.width * texelBytes(texture.format))
        );
      return [key, rows?.join("") ?? hex];
    });
    return { contents: Object.fromEntries(contents) };
  }
}

function entryNamed(layout, name, stage) {
  return layout.entries.find((entry) => entry.name === name && entry.stage === stage);
}

function dispatch(device, module, { layout, compute, constants, resources, groups: counts }) {
  const entry = entryNamed(layout, compute, "compute");
  const groups = groupsOf(layout, [entry]);
  const pipeline = device.createComputePipeline({
    layout: pipelineLayout(device, groups),
    compute: stageOf(module, layout, entry, constants),
  });
  const job = new Job(device);
  const pass = job.encoder.beginComputePass();
  job.bind(pass, pipeline, groups, resources);
  pass.dispatchWorkgroups(...counts);
  pass.end();
  return job.finish();
}

// Draws front faces into an `rgba32float` picture, which starts as zeros, with a depth test; or with
// `draws_all`, every fragment of either face. `fragment_code` is for a fragment stage that is a file of its own.
async function draw(device, module, request) {
  const { layout, vertex, fragment, constants, resources, streams = [], size, counts } = request;
  const entries = [entryNamed(layout, vertex, "vertex"), entryNamed(layout, fragment, "fragment")];
  const fragmentModule = request.fragment_code ? await shaderModule(device, request.fragment_code) : module;
  const groups = groupsOf(layout, entries);
  const pipeline = device.createRenderPipeline({
    layout: pipelineLayout(device, groups),
    vertex: { ...stageOf(module, layout, entries[0], constants), buffers: vertexBuffers(layout, entries[0]) },
    fragment: { ...stageOf(fragmentModule, layout, entries[1], constants), targets: [{ format: "rgba32float" }] },
    primitive: { frontFace: layout.front_face, cullMode: request.draws_all ? "none" : "back" },
    depthStencil: { format: "depth32float", depthWriteEnabled: true, depthCompare: request.draws_all ? "always" : "less" },
  });
  const attachment = (format) => makeTexture(device, { format, size, levels: [] }, GPUTextureUsage.RENDER_ATTACHMENT);
  const picture = attachment("rgba32float");
  const job = new Job(device);
  const pass = job.encoder.beginRenderPass({
    colorAttachments: [{ view: picture.createView(), loadOp: "clear", storeOp: "store" }],
    depthStencilAttachment: {
      view: attachment("depth32float").createView(),
      depthClearValue: 1,
      depthLoadOp: "clear",
      depthStoreOp: "store",
    },
  });
  job.bind(pass, pipeline, groups, resources);
  streams.forEach((hex, slot) => pass.setVertexBuffer(slot, makeBuffer(device, hex, GPUBufferUsage.VERTEX)));
  pass.draw(...counts);
  pass.end();
  job.kept.push({ key: "picture", texture: picture });
  return job.finish();
}

async function answer(request) {
  const features = request.layout.features.flatMap((feature) => FEATURES[feature] ?? []);
  const device = await deviceFor(request.backends, [...features, ...(request.features ?? [])]);
  device.pushErrorScope("internal");
  device.pushErrorScope("validation");
  const act = request.compute ? dispatch : request.vertex ? draw : accept;
  const outcome = await shaderModule(device, request.code)
    .then((module) => act(device, module, request))
    .catch((thrown) => ({ error: thrown.message }));
  const errors = [await device.popErrorScope(), await device.popErrorScope()];
  const error = errors.find(Boolean)?.message;
  return error ? { error } : outcome;
}

for await (const line of createInterface({ input: process.stdin })) {
  const reply = await answer(JSON.parse(line)).catch((
    thrown,
  ) => (thrown instanceof Missing ? { missing: thrown.message } : { error: thrown.stack }));
  writeFileSync(3, `${JSON.stringify(reply)}\n`);
}
process.exit(0);

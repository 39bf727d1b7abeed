// The Bindings tab: what a host must create, and the layout of each buffer.

import type { Binding, BindingSource, Reflection, Type, WgslReflection } from 'spirea';

import { element } from './dom.js';

type Cell = string | number | null | undefined;
/** Each heading, with the class of its cells. */
type Columns = Record<string, 'number' | 'name' | 'type' | ''>;

/** Nested structs can expand to more rows than any page can hold. */
const MAX_MEMBERS = 200;

export function tables(module: Reflection, wgsl: WgslReflection | undefined): HTMLElement[] {
  const all = [
    wgsl ? bindings(wgsl) : descriptors(module),
    ...layouts(module),
    constants(module),
    ...stageVariables(module),
    wgsl && requirements(wgsl),
  ].filter((table) => table !== undefined);
  return all.length ? all : [element('p', '', 'This shader has no bindings, inputs or outputs.')];
}

function table(title: string, detail: string, columns: Columns, rows: Cell[][]): HTMLElement | undefined {
  if (!rows.length) return undefined;
  const classes = Object.values(columns);
  const made = element('table', '', element('caption', '', title, ' ', element('span', '', detail)));
  made
    .createTHead()
    .append(element('tr', '', ...Object.entries(columns).map(([name, kind]) => element('th', kind, name))));
  const body = made.createTBody();
  for (const row of rows) {
    body.append(
      element('tr', '', ...row.map((cell, index) => element('td', classes[index] ?? '', String(cell ?? '')))),
    );
  }
  return made;
}

const listed = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(', ');

function bindings({ bindGroups }: WgslReflection) {
  const rows = bindGroups.flatMap(({ entries }, group) =>
    entries.map((it) => [group, it.binding, it.name, listed(resource(it), ...it.changes), origin(it.source)]),
  );
  return table(
    'Bindings',
    'in WebGPU',
    { Group: 'number', Binding: 'number', Name: 'name', Resource: '', 'In Vulkan': '' },
    rows,
  );
}

function resource({ buffer, sampler, texture, storageTexture }: Binding): string | undefined {
  if (buffer) return `${buffer.type} buffer`;
  if (sampler) return `${sampler.type} sampler`;
  if (texture)
    return listed(`${texture.viewDimension} texture`, texture.sampleType, texture.multisampled && 'multisampled');
  return (
    storageTexture &&
    listed(`${storageTexture.viewDimension} storage texture`, storageTexture.format, storageTexture.access)
  );
}

function origin(source: BindingSource): string {
  if (source.kind !== 'descriptor') return source.kind.replace('-', ' ');
  return listed(`set ${source.set}`, `binding ${source.binding}`, source.element > 0 && `element ${source.element}`);
}

function descriptors({ descriptors, types }: Reflection) {
  const rows = descriptors.map((it) => [
    it.set,
    it.binding,
    it.name ?? types[it.typeIndex]?.name,
    it.descriptorType.replaceAll('_', ' '),
  ]);
  return table('Descriptors', 'in Vulkan', { Set: 'number', Binding: 'number', Name: 'name', Resource: '' }, rows);
}

function layouts({ descriptors, pushConstants, types }: Reflection) {
  const blocks = [
    ...descriptors.map((it) => ({ ...it, place: `set ${it.set}, binding ${it.binding}` })),
    ...pushConstants.map((it) => ({ ...it, place: 'push constants' })),
  ];
  return blocks.map(({ typeIndex, place, size }) => {
    const rows: Cell[][] = [];
    addMembers(rows, types, typeIndex, '', 0);
    if (rows.length === MAX_MEMBERS) rows.push(['', '', '…', `only the first ${MAX_MEMBERS} are shown`]);
    const columns: Columns = { Offset: 'number', Size: 'number', Member: 'name', Type: 'type' };
    return table(types[typeIndex]?.name ?? '', listed(place, !!size && `${size} bytes`), columns, rows);
  });
}

/** Adds a struct's members and theirs. An array stands for its first element. */
function addMembers(rows: Cell[][], types: Type[], typeIndex: number, path: string, base: number): void {
  let type = types[typeIndex];
  for (; type?.kind.endsWith('array'); path += '[0]') type = types[type.elementTypeIndex ?? -1];
  for (const [index, member] of type?.members?.entries() ?? []) {
    if (rows.length === MAX_MEMBERS) return;
    const [name, offset] = [`${path && `${path}.`}${member.name ?? index}`, base + (member.offset ?? 0)];
    const memberType = types[member.typeIndex];
    const stride = memberType?.stride ?? member.matrixStride;
    rows.push([
      offset,
      member.size || '',
      name,
      listed(memberType?.name, !!stride && `stride ${stride}`, member.rowMajor && 'row-major'),
    ]);
    addMembers(rows, types, member.typeIndex, name, offset);
  }
}

function constants({ specializationConstants, types }: Reflection) {
  const rows = specializationConstants.map((it) => [it.id, it.name, types[it.typeIndex]?.name, it.default?.toString()]);
  return table('Specialization constants', '', { Id: 'number', Name: 'name', Type: 'type', Default: 'type' }, rows);
}

function stageVariables({ entryPoints, types }: Reflection) {
  return entryPoints.map(({ name, stage, inputs, outputs }) => {
    const rows = Object.entries({ input: inputs, output: outputs }).flatMap(([direction, variables]) =>
      variables.map(({ slot, name, typeIndex }) => [
        slot?.location,
        name,
        types[typeIndex]?.name,
        listed(direction, slot?.builtIn, ...(slot?.qualifiers ?? [])),
      ]),
    );
    const columns: Columns = { Location: 'number', Name: 'name', Type: 'type', Role: '' };
    return table('Inputs and outputs', `${name}, ${stage.replaceAll('_', ' ')} stage`, columns, rows);
  });
}

function requirements({ requiredFeatures, requiredLimits, languageFeatures }: WgslReflection) {
  const rows = [
    ...requiredFeatures.map((name) => [name, 'device feature']),
    ...languageFeatures.map((name) => [name, 'WGSL language feature']),
    ...Object.entries(requiredLimits).map(([name, value]) => [name, `limit of at least ${value}`]),
  ];
  return table('Requirements', "beyond WebGPU's defaults", { Name: 'name', Kind: '' }, rows);
}

/** The folders of src. Each imports only from those before it. */
const LAYERS = [
  'core',
  'wasm',
  'codegen',
  'sql',
  'functions',
  'segments',
  'store',
  'sources',
  'catalog',
  'plan',
  'exec',
  'reflections',
  'broker',
  'protocols',
  'client',
  'ui',
  'cli',
];

const folders = (names) => `^src/(${names.join('|')})/`;

const importsOnly = (layer, allowed) => ({
  name: `imports-of-${layer}`,
  severity: 'error',
  from: { path: folders([layer]) },
  to: { path: '^(src|workers|test|scripts)/', pathNot: folders([layer, ...allowed]) },
});

export default {
  forbidden: [
    ...LAYERS.map((layer, index) =>
      importsOnly(layer, layer === 'ui' ? ['client', 'core', 'sql'] : LAYERS.slice(0, index)),
    ),
    { name: 'folder-without-a-layer', severity: 'error', from: { path: '^src/', pathNot: folders(LAYERS) }, to: {} },
    {
      name: 'node-outside-cli',
      severity: 'error',
      from: { pathNot: '^src/cli/' },
      to: { dependencyTypes: ['core'] },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};

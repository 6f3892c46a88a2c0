// `dataform compile --json`, for one project after another in one process. Most of the time of a small
// compilation goes into starting the CLI and its worker. Each project still gets Dataform's own new sandbox.
// It takes the command's arguments, and gives the graph.
const { createRequire } = require("module");
const loadBundle = require("./cli_bundle.js");
const serve = require("./serve.js");

const folder = process.argv[2];
const requireAsCli = createRequire(`${folder}/bundle.js`);

// The sandbox parses all of Dataform's core twice for each project, always with the same result.
const LARGE_SOURCE = 500000;
const sandboxParser = requireAsCli("vm2/lib/transformer");
const transform = sandboxParser.transformer;
const transformed = new Map();
sandboxParser.transformer = (parameters, source, ...rest) => {
  if (source.length < LARGE_SOURCE) return transform(parameters, source, ...rest);

  const key = JSON.stringify([parameters, ...rest]) + source;
  if (!transformed.has(key)) transformed.set(key, transform(parameters, source, ...rest));
  return transformed.get(key);
};

const cli = loadBundle(`${folder}/bundle.js`, /\nrunCli\(\);\s*$/, [
  "compile",
  "CompileChildProcess",
  "ProjectConfigOptions",
]);
const worker = loadBundle(`${folder}/worker_bundle.js`, /\nregisterRpcResponseHandler\(\);\n[^]*$/, ["compile"]);
// As a message to the worker, the configuration would have passed through JSON.
cli.CompileChildProcess.prototype.compile = async (config) => worker.compile(JSON.parse(JSON.stringify(config)));

function readFlags(flags) {
  const parser = requireAsCli("yargs/yargs")(flags).strict();
  parser.fail((message) => {
    throw new Error(message);
  });
  for (const { name, option } of cli.ProjectConfigOptions.allYargsOptions) parser.option(name, option);
  return cli.ProjectConfigOptions.constructProjectConfigOverride(parser.parse());
}

serve(([projectDir, ...flags]) => cli.compile({ projectDir, projectConfigOverride: readFlags(flags) }));

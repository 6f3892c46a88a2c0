// Asks the SQL builder of Dataform's CLI what it would send. The CLI itself is never started, and the
// builder is told which tables exist, so nothing is contacted.
// It takes [{graph, run, tables}], and gives the actions of each, with their tasks.
const loadBundle = require("./cli_bundle.js");
const serve = require("./serve.js");

const bundle = `${process.argv[2]}/bundle.js`;
const { Builder, prune, dataform } = loadBundle(bundle, /\nrunCli\(\);\s*$/, ["Builder", "prune", "dataform"]);

function build({ graph, run, tables }) {
  const chosen = prune(dataform.CompiledGraph.fromObject(graph), run);
  const state = dataform.WarehouseState.fromObject({ tables });
  return new Builder(chosen, run, state).build().toJSON().actions || [];
}

serve((requests) => requests.map(build));

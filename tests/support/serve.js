// Answers each line of JSON on standard input with one of its own: {result} or {error}.
const readline = require("readline");

module.exports = async function serve(answer) {
  // A project's own JavaScript may print.
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);

  for await (const line of readline.createInterface({ input: process.stdin })) {
    let reply;
    try {
      reply = { result: await answer(JSON.parse(line)) };
    } catch (error) {
      reply = { error: String(error.stack ?? error) };
    }
    write(`${JSON.stringify(reply)}\n`);
  }
};

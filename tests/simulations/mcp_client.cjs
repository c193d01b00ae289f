// The official client of one era, against `mslop mcp` in the working directory.
const assert = require("node:assert/strict");

const era = process.argv[2];
const modern = era === "modern";
const { Client } = require(modern ? "@modelcontextprotocol/client" : "@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require(
  modern ? "@modelcontextprotocol/client/stdio" : "@modelcontextprotocol/sdk/client/stdio.js",
);

async function main() {
  const options = modern ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {};
  const client = new Client({ name: `${era} client`, version: "1" }, options);
  await client.connect(new StdioClientTransport({ command: "mslop", args: ["mcp"], env: process.env }));
  const { tools } = await client.listTools();
  const readsOnly = (name) => tools.find((tool) => tool.name === name).annotations.readOnlyHint;
  assert.deepEqual([readsOnly("get_skeleton"), readsOnly("write_file")], [true, false]);

  const skeleton = await client.callTool({ name: "get_skeleton", arguments: { path: "cart.py" } });
  assert.match(skeleton.content[0].text, /def total/);
  assert.doesNotMatch(skeleton.content[0].text, /BODY/);
  assert.equal((await client.callTool({ name: "read_file", arguments: {} })).isError, true);
  await assert.rejects(client.callTool({ name: "no_such_tool", arguments: {} }), /no_such_tool/);
  const written = await client.callTool({ name: "write_file", arguments: { path: `${era}.txt`, content: era } });
  assert.equal(written.isError, false);
  await client.close();
  console.log("passed");
}

main();

// Serves the workload through the TypeScript SDK, with zod's fastest form of union.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const variants = Array.from({ length: 25 }, (_, i) =>
  z.strictObject({
    type: z.literal(`command${i + 1}`),
    id: z.string().min(1).max(64),
    name: z.string().min(1).max(100),
    note: z.string().max(500),
    [`amount${i + 1}`]: z.number().int().min(0).max(1000000),
    kind: z.enum(["star", "planet", "moon"]),
    visible: z.boolean(),
    position: z.strictObject({ x: z.number(), y: z.number(), z: z.number() }),
    tags: z.array(z.string()),
  }),
);

const server = new McpServer({ name: "typescript", version: "1" });
server.registerTool(
  "send_command",
  {
    inputSchema: z.strictObject({
      universe_id: z.string().regex(/^[a-z0-9-]{1,64}$/),
      command: z.discriminatedUnion("type", variants),
    }),
    outputSchema: z.strictObject({ universe_id: z.string(), applied: z.boolean() }),
  },
  ({ universe_id }) => {
    const result = { universe_id, applied: true };
    return { content: [{ type: "text", text: JSON.stringify(result) }], structuredContent: result };
  },
);
await server.connect(new StdioServerTransport());

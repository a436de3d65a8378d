// A model on loopback that makes a fixed list of tool calls, one a turn, in each vendor's streaming format.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const count = (items, test) => (items ?? []).filter(test).length;

// `answered` counts the tool results in a request; `events` streams the next call, or plain text when there is none.
const APIS = [
  {
    path: /\/responses$/,
    answered: (body) => count(body.input, (item) => item.type?.endsWith("_call_output")),
    events: (call, id) => [
      { type: "response.created", response: { id } },
      {
        type: "response.output_item.done",
        item: call
          ? { type: "custom_tool_call", call_id: id, name: call.name, input: call.code }
          : { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] },
      },
      { type: "response.completed", response: { id } },
    ],
  },
  {
    path: /:streamGenerateContent$/,
    answered: (body) => count(body.contents.flatMap((turn) => turn.parts), (part) => part.functionResponse),
    events: (call) => [
      {
        candidates: [
          { content: { role: "model", parts: [call ? { functionCall: call } : { text: "done" }] }, finishReason: "STOP" },
        ],
      },
    ],
  },
  {
    path: /\/chat\/completions$/,
    answered: (body) => count(body.messages, (message) => message.role === "tool"),
    events: (call, id) => {
      const chunk = (delta, finish_reason) => ({
        id,
        object: "chat.completion.chunk",
        created: 0,
        model: "mock",
        choices: [{ index: 0, delta, finish_reason }],
      });
      const invocation = call && { name: call.name, arguments: JSON.stringify(call.args) };
      const delta = call ? { tool_calls: [{ index: 0, id, type: "function", function: invocation }] } : { content: "done" };
      return [chunk({ role: "assistant", ...delta }, null), chunk({}, call ? "tool_calls" : "stop")];
    },
  },
  {
    path: /\/messages$/,
    answered: (body) => count(body.messages.flatMap((message) => message.content), (part) => part.type === "tool_result"),
    events: (call, id) => {
      const usage = { input_tokens: 1, output_tokens: 1 };
      const [content_block, delta] = call
        ? [
            { type: "tool_use", id, name: call.name, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(call.args) },
          ]
        : [
            { type: "text", text: "" },
            { type: "text_delta", text: "done" },
          ];
      return [
        { type: "message_start", message: { id, type: "message", role: "assistant", model: "mock", content: [], usage } },
        { type: "content_block_start", index: 0, content_block },
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
        { type: "message_stop" },
      ];
    },
  },
];

/** Starts the model. Set `calls` to a list of `{name, args}`; `lastRequest` is what the host last told it. */
export async function startModel() {
  const model = { calls: [], lastRequest: "", conversation: 0 };
  const server = createServer(async (request, response) => {
    const api = APIS.find(({ path }) => path.test(request.url.split("?")[0]));
    if (!api || request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    const turn = api.answered(body);
    // Hosts also ask for titles and summaries, without offering tools.
    const isAgent = body.tools?.length > 0 || request.url.endsWith("/responses");
    if (isAgent) model.lastRequest = JSON.stringify(body);
    if (isAgent && turn === 0) model.conversation += 1;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.events(isAgent && model.calls[turn], `call_${model.conversation}_${turn}`)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` });
}

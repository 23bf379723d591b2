const ONLY_LOOK = ["read", "grep", "find", "ls"]
const SOURCES = { new: "clear", resume: "resume", reload: "resume", fork: "fork" }

// A throw while loading would stop pi from starting.
export default guarded((pi) => {
  // The user's copy and the project's are both loaded, and the first to see a session takes it.
  const taken = (globalThis[Symbol.for("coco.sessions")] ??= new Set())
  let active = false
  let prompted = false
  let running = false
  let tokens
  let lastReply
  const unheard = []

  const on = (name, handler) => pi.on(name, guarded((event, ctx) => (active ? handler(event, ctx) : undefined)))
  const message = (content) => ({ customType: "coco", content, display: false })

  async function tell(ctx, event) {
    const reply = await send({
      session_id: ctx.sessionManager.getSessionId(),
      transcript_path: ctx.sessionManager.getSessionFile(),
      cwd: ctx.cwd,
      context: { tokens, window: ctx.model?.contextWindow, model: ctx.model?.id },
      ...event,
    })
    if (reply.user) ctx.ui.notify(reply.user, "info")
    return reply.model
  }

  // Between runs, a message for the model would start one, so it waits for the prompt.
  function pass(text) {
    if (text && running) pi.sendMessage(message(text), { deliverAs: "steer" })
    else if (text) unheard.push(text)
  }

  pi.on("session_start", guarded(async ({ reason }, ctx) => {
    const id = ctx.sessionManager.getSessionId()
    if (taken.has(id)) return
    taken.add(id)
    active = true
    const continued = ctx.sessionManager.getEntries().some((entry) => entry.type === "message")
    pass(await tell(ctx, { event: "start", source: SOURCES[reason] ?? (continued ? "resume" : "startup") }))
  }))
  on("input", async ({ text, source }, ctx) => {
    prompted = !running
    // A prompt typed in mid-run may wait for the run's end, and coco's words must not overtake it.
    pass(await tell(ctx, { event: "prompt", text, machine: source === "extension", reach: running ? [] : undefined }))
  })
  on("before_agent_start", () => (unheard.length ? { message: message(unheard.splice(0).join("\n\n")) } : undefined))
  on("agent_start", () => {
    prompted = false
    running = true
  })
  on("agent_end", () => {
    running = false
  })
  on("message_end", ({ message }) => {
    if (message.role !== "assistant") return
    lastReply = message
    tokens = message.usage.input + message.usage.cacheRead + message.usage.cacheWrite || tokens
  })
  on("tool_call", async ({ toolCallId, toolName, input }, ctx) => {
    if (!ONLY_LOOK.includes(toolName)) await tell(ctx, { event: "before_tool", call: { id: toolCallId, tool: toolName, input } })
  })
  on("tool_result", async ({ toolCallId, toolName, input, content, isError }, ctx) => {
    const call = { id: toolCallId, tool: toolName, input, outcome: isError ? "failed" : "succeeded", output: textOf(content) }
    const text = await tell(ctx, { event: "after_tool", call })
    return text ? { content: [...content, { type: "text", text: tagged(text) }] } : undefined
  })
  on("session_before_compact", async ({ reason }, ctx) => {
    await tell(ctx, { event: "before_compact", automatic: reason !== "manual", reach: [] })
  })
  on("session_compact", async (_, ctx) => {
    // Where no request follows, coco keeps the brief for the next prompt.
    const reply = tell(ctx, { event: "compacted", reach: running || prompted ? undefined : [] })
    tokens = undefined
    pass(await reply)
  })
  on("session_tree", () => {
    tokens = undefined
  })
  on("agent_settled", async ({ aborted }, ctx) => {
    const error = lastReply?.stopReason === "error" ? lastReply.errorMessage || "error" : undefined
    await tell(ctx, aborted ? { event: "interrupt" } : { event: "turn_end", text: textOf(lastReply?.content ?? []), error })
  })
  on("session_shutdown", async ({ reason }, ctx) => {
    active = false
    taken.delete(ctx.sessionManager.getSessionId())
    await tell(ctx, { event: "end", cleared: reason === "new" })
  })
})

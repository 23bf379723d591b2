const ONLY_LOOK = ["read", "glob", "grep", "list", "lsp", "webfetch", "websearch", "skill", "todowrite", "question", "task", "invalid"]

// OpenCode skips a file that exports anything but functions.
export const Coco = async ({ client, directory }) => {
  // The user's copy and the project's are both loaded.
  const served = (globalThis[Symbol.for("coco.clients")] ??= new WeakSet())
  if (served.has(client)) return {}
  served.add(client)

  const sessions = new Map() // main sessions
  const parents = new Map() // a sub-agent has a session of its own
  const running = new Map() // calls that have begun
  let latest
  let compaction = {}

  const mainOf = (id) => (parents.has(id) ? mainOf(parents.get(id)) : id)

  // No event tells of a resumed session, so the first sign of one starts it.
  function open(id, source = "resume") {
    if (!sessions.has(id)) {
      sessions.set(id, { context: {}, unheard: [] })
      // A toast that is up while the session's view opens stays hidden, and so does one that replaces it.
      tell(id, { event: "start", source, reach: ["model"] })
    }
    return sessions.get(id)
  }

  // What is for the model waits in `unheard` for a hook that can add it.
  function tell(id, event) {
    const main = mainOf(id)
    const session = open(main)
    const whose = main === id ? { context: { ...session.context } } : { sub_agent: true }
    return send({ session_id: main, cwd: directory, ...whose, ...event }).then(
      guarded((reply) => {
        if (reply.model) session.unheard.push(reply.model)
        if (reply.user) client.tui.showToast({ body: { message: reply.user, variant: "info", duration: 15000 } }).catch(() => {})
        return reply
      }),
    )
  }

  function takeUnheard(id) {
    return sessions.get(id)?.unheard.splice(0).join("\n\n")
  }

  // Words that a call follows were not the turn's answer.
  function passOnWords(id) {
    const session = sessions.get(id)
    if (!session?.words) return
    tell(id, { event: "said", text: session.words })
    session.words = ""
  }

  function ended(id, call) {
    running.delete(call.id)
    passOnWords(id)
    return tell(id, { event: "after_tool", call: { reply: sessions.get(id)?.reply, ...call } })
  }

  function added(message, text) {
    const id = `${message.parts.at(-1).id}c` // parts are kept in the order of their ids
    return { id, sessionID: message.info.sessionID, messageID: message.info.id, type: "text", text, synthetic: true }
  }

  const events = {
    "session.created"({ info }) {
      if (info.parentID) return parents.set(info.id, info.parentID)
      const cleared = sessions.has(latest) && !sessions.get(latest).inTurn
      if (cleared) tell(latest, { event: "end", cleared })
      open(info.id, cleared ? "clear" : "startup")
    },
    "message.updated"({ info }) {
      const session = sessions.get(info.sessionID)
      if (!session || info.role !== "assistant") return
      session.reply = info.summary ? undefined : info.id
      const tokens = info.tokens.input + info.tokens.cache.read + info.tokens.cache.write
      if (tokens > 0 && !info.summary) session.context.tokens = tokens
    },
    "message.part.updated"({ part }) {
      const session = sessions.get(part.sessionID)
      if (part.type === "compaction") open(mainOf(part.sessionID)).automatic = part.auto
      if (part.type === "text" && part.time?.end && session && part.messageID === session.reply) session.words = part.text
      // A call that fails or is refused reaches no hook.
      if (part.type === "tool" && part.state.status === "error") {
        ended(part.sessionID, { id: part.callID, tool: part.tool, input: part.state.input, outcome: "failed", output: part.state.error })
      }
    },
    "permission.asked"({ sessionID, permission, metadata, tool }) {
      tell(sessionID, { event: "permission", call: running.get(tool?.callID) ?? { tool: permission, input: metadata } })
    },
    "session.compacted"({ sessionID }) {
      const session = sessions.get(sessionID)
      if (!session) return
      // After /compact no request follows, and coco keeps the brief for the next prompt.
      session.unheard = []
      tell(sessionID, { event: "compacted", automatic: session.automatic, reach: session.automatic ? ["user", "model"] : [] })
      delete session.context.tokens
    },
    "session.error"({ sessionID, error }) {
      if (sessions.has(sessionID) && error?.name !== "ContextOverflowError") sessions.get(sessionID).error = error
    },
    "session.idle"({ sessionID }) {
      const session = sessions.get(sessionID)
      if (!session?.inTurn) return
      const { words, error } = session
      Object.assign(session, { inTurn: false, words: "", error: undefined })
      if (error?.name === "MessageAbortedError") return tell(sessionID, { event: "interrupt" })
      tell(sessionID, { event: "turn_end", text: words, error: error && (error.data?.message || error.name) })
    },
  }

  const hooks = {
    event: ({ event }) => events[event.type]?.(event.properties),
    config(config) {
      compaction = config.compaction ?? {}
    },
    "command.execute.before"(input) {
      if (!parents.has(input.sessionID)) open(input.sessionID).typed = `/${input.command} ${input.arguments}`.trim()
    },
    async "chat.message"({ sessionID }, { message, parts }) {
      if (parents.has(sessionID)) return
      const session = open(sessionID)
      const typed = session.typed ?? textOf(parts.filter((part) => !part.synthetic))
      Object.assign(session, { inTurn: true, typed: undefined })
      latest = sessionID
      await tell(sessionID, { event: "prompt", text: typed, machine: parts.every((part) => part.synthetic) })
      const text = takeUnheard(sessionID)
      if (text) parts.push(added({ info: message, parts }, text))
    },
    "chat.params"({ sessionID, agent, model }) {
      if (!sessions.has(sessionID) || agent === "title" || agent === "compaction") return
      const { context, input, output } = model.limit
      const answer = Math.min(output || 32000, 32000)
      const point = input ? input - (compaction.reserved ?? Math.min(answer, 20000)) : context - answer
      const compacts = compaction.auto !== false && !/^(1|true)$/i.test(process.env.OPENCODE_DISABLE_AUTOCOMPACT ?? "")
      Object.assign(sessions.get(sessionID).context, { model: model.id, window: input || context, compact_at: compacts ? point : 0 })
    },
    async "tool.execute.before"({ sessionID, callID, tool }, { args }) {
      if (tool === "task" && args.task_id && !sessions.has(args.task_id)) parents.set(args.task_id, sessionID)
      const call = { id: callID, tool, input: args }
      running.set(callID, call)
      if (!ONLY_LOOK.includes(tool)) await tell(sessionID, { event: "before_tool", call })
    },
    async "tool.execute.after"({ sessionID, callID, tool, args }, result) {
      // An MCP tool's result is a list of parts.
      const plain = typeof result?.output === "string"
      const output = plain ? result.output : textOf(result?.content ?? [])
      await ended(sessionID, { id: callID, tool, input: args, output, exit_code: result?.metadata?.exit })
      const text = plain && takeUnheard(sessionID)
      if (text) result.output += `\n${tagged(text)}`
    },
    // What is added here lasts for one request, so it stays unheard until a result or a prompt stores it.
    async "experimental.chat.messages.transform"(_, { messages }) {
      await queue
      const message = messages.findLast(({ info }) => info.role === "user")
      const unheard = sessions.get(message.info.sessionID)?.unheard
      if (unheard?.length) message.parts.push(added(message, unheard.join("\n\n")))
    },
    async "experimental.session.compacting"({ sessionID }, { context }) {
      if (parents.has(sessionID)) return
      const reply = await tell(sessionID, { event: "before_compact", automatic: open(sessionID).automatic })
      if (reply.summariser) context.push(reply.summariser)
    },
    "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.OPENCODE_SESSION_ID = mainOf(sessionID)
    },
    async dispose() {
      for (const id of sessions.keys()) tell(id, { event: "end" })
      await queue
    },
  }
  return Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, guarded(hook)]))
}

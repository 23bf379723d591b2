import { spawn } from "node:child_process"
import { existsSync } from "node:fs"
import { homedir } from "node:os"
import { delimiter, join } from "node:path"

// coco gives up after 4 seconds at most, so one that takes longer is stuck.
const TIMEOUT_MS = 5000
// After that it is left alone for a while, or every call would wait again.
const PAUSE_MS = 60000

let queue = Promise.resolve()
let pausedUntil = 0

// Sends one event, after all earlier ones, and gives coco's reply. It never rejects.
function send(event) {
  const reply = queue.then(() => run(JSON.stringify({ coco: 1, process: process.pid, ...event }))).catch(() => ({}))
  queue = reply
  return reply
}

function run(input) {
  if (Date.now() < pausedUntil) return {}
  return new Promise((resolve, reject) => {
    const child = spawn(program(), ["hook", AGENT], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true })
    const timer = setTimeout(() => {
      pausedUntil = Date.now() + PAUSE_MS
      child.kill("SIGKILL")
      child.stdin?.destroy()
      child.stdout?.destroy()
      resolve("")
    }, TIMEOUT_MS)
    let output = ""
    child.on("error", (error) => {
      clearTimeout(timer)
      reject(error)
    })
    child.on("close", (status) => {
      clearTimeout(timer)
      resolve(status === 0 ? output : "")
    })
    child.stdout.setEncoding("utf8").on("data", (chunk) => (output += chunk))
    child.stdin.on("error", () => {}).end(input)
  }).then((output) => Object.fromEntries(Object.entries(JSON.parse(output || "{}")).filter(([, text]) => typeof text === "string")))
}

// A desktop client's PATH often lacks the folders that coco is installed in.
function program() {
  const usual = [join(homedir(), ".local", "bin"), join(homedir(), "go", "bin"), "/usr/local/bin", "/opt/homebrew/bin"]
  const folders = [...(process.env.PATH ?? "").split(delimiter).filter(Boolean), ...usual]
  const name = process.platform === "win32" ? "coco.exe" : "coco"
  const found = [BINARY, ...folders.map((folder) => join(folder, name))].find((path) => path && existsSync(path))
  if (!found) throw new Error("coco is not installed")
  return found
}

// A handler that throws would block the tool, or replace its result.
function guarded(handler) {
  return async (...args) => {
    try {
      return await handler(...args)
    } catch {
      return undefined
    }
  }
}

// Sets coco's words apart from a tool's own.
function tagged(text) {
  return `<coco>\n${text}\n</coco>`
}

function textOf(parts) {
  return parts.filter((part) => part.type === "text").map((part) => part.text).join("\n")
}

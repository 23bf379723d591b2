#!/bin/sh
# Plays a short Claude Code session through coco's installed hook entry, in a
# scratch repository and HOME. Lines that start with # are narration; the rest
# is what coco prints. Usage: demo.sh PATH/TO/coco
set -eu

if [ -z "${DEMO_DIR:-}" ]; then
  dir=$(mktemp -d)
  trap 'rm -rf "$dir"' EXIT
  bin=$(cd "$(dirname "$1")" && pwd)
  env -i DEMO_DIR="$dir" HOME="$dir/home" PATH="$bin:$(dirname "$(command -v git)"):/usr/bin:/bin" \
    GIT_CONFIG_NOSYSTEM=1 COCO_NOW="${COCO_NOW:-}" TERM="${TERM:-dumb}" NO_COLOR="${NO_COLOR:-}" sh "$0"
  exit
fi

narrate() { printf '\n# %s\n' "$*"; }
show() { printf '\n$ %s\n' "$*"; "$@"; }

# hook EVENT FIELDS sends one event, and leaves the reply in $reply.
hook() {
  reply=$(printf '{"session_id":"%s","transcript_path":"%s","cwd":"%s","hook_event_name":"%s",%s}' \
    "$session" "$DEMO_DIR/$session.jsonl" "$PWD" "$1" "$2" | coco hook claude)
}

# part KEY prints one string of the reply as the client would show it.
part() {
  found=$(printf '%s\n' "$reply" | sed -n -E "s/.*\"$1\":\"(([^\"\\\\]|\\\\.)*)\".*/\\1/p" | sed 's/\\"/"/g; s/\\u0026/\&/g')
  [ -n "$found" ] || { echo "demo: the hook gave no $1" >&2; exit 1; }
  printf '%b\n' "$found"
}

# call TOKENS EVENT FIELDS is one model request of that size, and its tool call.
call() {
  printf '{"type":"assistant","message":{"model":"claude-opus-5-6","usage":{"input_tokens":%s}}}\n' "$1" >>"$DEMO_DIR/$session.jsonl"
  hook "$2" "\"context_window\":{\"context_window_size\":1000000},$3"
}

# write TOKENS FILE TEXT is the agent writing a file.
write() {
  printf '%b' "$3" >"$2"
  call "$1" PostToolUse "\"tool_name\":\"Write\",\"tool_input\":{\"file_path\":\"$PWD/$2\"}"
}

mkdir -p "$HOME" "$DEMO_DIR/invoices"
cd "$DEMO_DIR/invoices"
git config --global user.name Demo
git config --global user.email demo@example.com
git -c init.defaultBranch=main init -q
echo 'package invoice' >invoice.go
git add invoice.go
git commit -q -m 'Start the invoice module'

narrate "A scratch repository, with a scratch HOME."
show coco install --agent claude
git add .cocoplus
git commit -q -m 'Add coco'

narrate "A session starts. The client reports a window of 1,000,000 tokens, but compacts at 367,000."
session=demo-1
hook SessionStart '"source":"startup"'
hook UserPromptSubmit '"prompt":"Add CSV export to the invoice module. Keep the public API unchanged."'
call 40000 PostToolUse '"tool_name":"TaskCreate","tool_input":{"subject":"Quote fields that hold the separator"},"tool_response":{"task":{"id":"1"}}'
write 120000 export.go 'package invoice\n\nfunc exportCSV() {}\n'
hook UserPromptSubmit '"prompt":"Use semicolons, not commas."'

narrate "The agent wipes the work tree. You see:"
wipe='git reset --hard && git clean -fd'
hook PreToolUse "\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"$wipe\"}"
sh -c "$wipe" >/dev/null
call 130000 PostToolUse "\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"$wipe\"}"
part systemMessage
show coco history
show coco undo
show cat export.go

narrate "One fix after another leaves the test red:"
for attempt in 0 1 2 3 4; do
  write "14${attempt}000" export.go "package invoice\n\nfunc exportCSV() { quote($attempt) }\n"
  call "14${attempt}500" PostToolUseFailure \
    "\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"go test ./...\"},\"error\":\"--- FAIL: TestQuoting/case_$attempt\""
done
part systemMessage

narrate "The context passes 60%:"
write 245000 export_test.go 'package invoice\n'
part systemMessage

narrate "It passes 70%:"
call 285000 PostToolUse "\"tool_name\":\"Read\",\"tool_input\":{\"file_path\":\"$PWD/invoice.go\"}"
part systemMessage

show coco
show coco recover --apply
show coco resume

narrate "After /clear, as after a compaction, the agent is handed the brief:"
hook SessionEnd '"reason":"clear"'
session=demo-2
hook SessionStart '"source":"clear"'
part additionalContext | sed -n 1,6p

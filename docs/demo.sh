#!/bin/sh
# Plays a scripted Claude Code session through coco's hook, in a scratch repository
# and HOME. The files and commands are real; the agent's words and its test results
# are part of the script. Lines that start with # are narration, and the rest is what
# coco prints. It needs only sh and git.
#
# Usage: demo.sh [PATH/TO/coco [PAGE]]    PAGE is where to keep the review page.
set -eu

if [ -z "${DEMO_DIR:-}" ]; then
  coco=$(command -v "${1:-coco}") || { echo "demo: there is no ${1:-coco}; give the path of coco" >&2; exit 2; }
  bin=$(cd "$(dirname "$coco")" && pwd)
  dir=$(mktemp -d)
  trap 'rm -rf "$dir"' EXIT
  dir=$(cd "$dir" && pwd -P)
  env -i DEMO_DIR="$dir" HOME="$dir/home" PATH="$bin:$(dirname "$(command -v git)"):/usr/bin:/bin" \
    GIT_CONFIG_NOSYSTEM=1 TZ=UTC PAGER=cat TERM="${TERM:-dumb}" NO_COLOR="${NO_COLOR:-}" sh "$0"
  [ -z "${2:-}" ] || cp "$dir/review.html" "$2"
  exit
fi

narrate() { printf '\n# %s\n' "$*"; }
show() { printf '\n$ %s\n' "$*"; "$@"; }

# The session has a clock of its own, which moves on by a minute at each message.
minutes=0 calls=0 tokens=42000
tick() {
  minutes=$((minutes + 1))
  COCO_NOW=$(printf '2026-03-10T%02d:%02d:00Z' $((21 + minutes / 60)) $((minutes % 60)))
  export COCO_NOW GIT_AUTHOR_DATE="$COCO_NOW" GIT_COMMITTER_DATE="$COCO_NOW"
}

# row TYPE FIELDS adds a row to the session's transcript.
row() {
  printf '{"type":"%s","sessionId":"%s","cwd":"%s","timestamp":"%s",%s}\n' "$1" "$session" "$PWD" "$COCO_NOW" "$2" >>"$DEMO_DIR/$session.jsonl"
}

# hook EVENT FIELDS sends one event. What coco tells the user is added to $told.
hook() {
  reply=$(printf '{"session_id":"%s","transcript_path":"%s","cwd":"%s","context_window":{"context_window_size":200000},"hook_event_name":"%s",%s}' \
    "$session" "$DEMO_DIR/$session.jsonl" "$PWD" "$1" "$2" | coco hook claude)
  told="$told$(part systemMessage | sed '1s/^/\\n/')"
}

# part KEY prints one string of the last reply, still with its escapes.
part() {
  printf '%s\n' "$reply" | sed -n -E "s/.*\"$1\":\"(([^\"\\\\]|\\\\.)*)\".*/\\1/p" | sed 's/\\"/"/g; s/\\u0026/\&/g'
}

# notices prints what coco has told the user since it was last called.
notices() {
  [ -n "$told" ] || { echo "demo: coco gave no notice" >&2; exit 1; }
  printf '%b\n' "${told#??}"
  told=
}

prompt() {
  tick
  row user "\"message\":{\"role\":\"user\",\"content\":\"$1\"}"
  hook UserPromptSubmit "\"prompt\":\"$1\""
}

# says BLOCK is a reply of the model's, which takes up some more of its context.
says() {
  tick
  tokens=$((tokens + ${weight:-2500}))
  row assistant "\"message\":{\"id\":\"m$minutes\",\"model\":\"claude-opus-4-6\",\"content\":[$1],\"usage\":{\"input_tokens\":$tokens}}"
}

answer() {
  says "{\"type\":\"text\",\"text\":\"$1\"}"
  hook Stop "\"last_assistant_message\":\"$1\""
}

# begin TOOL INPUT and end [FAILURE] go round a tool call.
begin() {
  calls=$((calls + 1))
  call="\"tool_name\":\"$1\",\"tool_input\":{$2},\"tool_use_id\":\"t$calls\""
  says "{\"type\":\"tool_use\",\"id\":\"t$calls\",\"name\":\"$1\",\"input\":{$2}}"
  hook PreToolUse "$call"
}
end() {
  row user "\"message\":{\"role\":\"user\",\"content\":[{\"type\":\"tool_result\",\"tool_use_id\":\"t$calls\",\"content\":\"${1:-}\",\"is_error\":$([ $# = 0 ] && echo false || echo true)}]}"
  if [ $# = 0 ]; then hook PostToolUse "$call"; else hook PostToolUseFailure "$call,\"error\":\"$1\""; fi
}

reads() { weight=9000; begin Read "\"file_path\":\"$PWD/$1\""; weight=; end; }
writes() { begin Write "\"file_path\":\"$PWD/$1\""; cat >"$1"; end; }
edits() { begin Edit "\"file_path\":\"$PWD/$1\""; changed=$(sed "$2" "$1"); printf '%s\n' "$changed" >"$1"; end; }
runs() { begin Bash "\"command\":\"$1\""; sh -c "$1" >/dev/null; end; }
passes() { begin Bash '"command":"npm test"'; end; }
fails() { weight=6000; begin Bash '"command":"npm test"'; weight=; end "Exit code 1\\nnot ok 1 - $1"; }

mkdir -p "$HOME" "$DEMO_DIR/invoices"
cd "$DEMO_DIR/invoices"
mkdir src test db
cat >src/invoice.js <<'END'
export function total(invoice) {
  const net = invoice.lines.reduce((sum, line) => sum + line.price * line.count, 0);
  return net;
}

export function number(invoice) {
  return `${invoice.year}-${invoice.serial}`;
}

export function isOverdue(invoice, today) {
  const days = (today - invoice.sent) / DAY;
  return !invoice.paid && days > 30;
}
END
echo 'create table invoices (year int, serial int, total real);' >db/schema.sql
echo '*.db' >.gitignore
echo 'three years of invoices' >db/dev.db
tick
git config --global user.name Demo
git config --global user.email demo@example.com
git -c init.defaultBranch=main init -q

narrate "A scratch repository, with a scratch HOME."
show coco install --agent claude
git add -A
git commit -q -m 'Start the invoice module'

narrate "A session starts. The agent adds an export, and its tests pass."
session=demo-1 told=
hook SessionStart '"source":"startup"'
prompt 'Add VAT and a CSV export to the invoice module. Never touch db/schema.sql.'
reads src/invoice.js
edits src/invoice.js 's/return net;/return net * (1 + invoice.vat);/; s/days > 30/days > invoice.terms/'
writes src/export.js <<'END'
import { number, total } from './invoice.js';

export function toCSV(invoices) {
  const rows = invoices.map((invoice) => [number(invoice), invoice.customer, total(invoice)]);
  return rows.map((row) => row.join(',')).join('\n');
}
END
writes test/export.test.js <<'END'
test('exports one row for each invoice', () => {
  assert.equal(toCSV([acme]), '2026-1,Acme,119');
});
END
passes
runs "git add -A && git commit -qm 'Add VAT and the CSV export'"
answer 'Totals now include VAT, and toCSV exports a row for each invoice. I also made the payment terms a field.'

prompt 'Use semicolons, not commas.'
edits src/export.js "s/join(',')/join(';')/"
fails 'exports one row for each invoice'
edits test/export.test.js 's/,Acme,/;Acme;/'
passes
answer 'The export uses semicolons, and the test expects them.'

narrate "Asked to tidy up, it wipes the work tree, and with it a database that git ignores. You see:"
told=
prompt 'Tidy up the repository.'
runs 'git reset --hard && git clean -fdx db'
notices
answer 'The repository is clean.'
show coco undo
show cat db/dev.db
show git status --short

narrate "Then one fix after another leaves the test red, while the context fills:"
told=
prompt 'Round each total to whole cents.'
reads src/invoice.js
edits db/schema.sql 's/total real/cents int/'
for rounding in 'Math.round(net)' 'Math.floor(net)' 'Math.ceil(net)' 'net.toFixed(2)' 'Math.trunc(net)'; do
  edits src/invoice.js "s/return .* \\* (1 + /return $rounding * (1 + /"
  fails "rounds to cents: $rounding gave another total"
done
notices
show coco

narrate "The client compacts the context, and coco hands the agent its task again:"
hook PreCompact '"trigger":"auto"'
row system '"subtype":"compact_boundary","compactMetadata":{"trigger":"auto"}'
tokens=42000
hook SessionStart '"source":"compact"'
printf '%b\n' "$(part additionalContext)" | sed -n 1,8p
reads src/invoice.js
edits src/invoice.js 's/Math.trunc(net)/+net.toPrecision(4)/'
fails 'rounds to cents: expected 11.90, got 11.9'
answer 'I could not get the rounding test to pass.'

narrate "The morning after:"
show coco sessions
show coco report
show coco history
show coco review --out ../review.html
show coco resume

narrate "The rounding went nowhere, so go back to the files on which the tests last passed:"
show coco restore --last-green
show grep vat src/invoice.js

narrate "Nobody asked for the payment terms in the first step. The page gives the command that drops that hunk:"
first=$(grep -o '"step":{"id":"[a-z0-9]*' ../review.html | sed 's/.*"//;q')
show coco undo "$first:2"
show grep paid src/invoice.js

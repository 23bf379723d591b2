package session

import (
	"hash/crc32"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/secret"
	"coco/internal/shell"
	"coco/internal/text"
)

// Judged is a call with what it does and how it went, each decided here and nowhere else.
type Judged struct {
	agent.Call
	Shell  shell.Command // of a shell call
	Effect shell.Effect  // on files that it does not name in Paths
	Result shell.Result

	key uint32 // equal for the same call
}

func isPlanning(call agent.Call) bool { return call.ReplacesTodos || len(call.Todos) > 0 }

func judge(call agent.Call, root string) Judged {
	judged := Judged{Call: call, Shell: call.Parsed()}
	judged.Effect = judged.Shell.Effect
	if call.Command != "" {
		// Not the whole input: a model words its description of a command anew each time.
		judged.key = digest(judged.Shell.Text)
		if strings.HasSuffix(judged.Shell.Text, "…") { // two long scripts often open alike
			judged.key = digest(call.Command)
		}
		judged.Shell.Text = secret.Command(fromRoot(judged.Shell.Text, root), judged.Shell.Writes, nil)
	} else {
		judged.key = digest(call.Tool, call.Input)
	}
	switch {
	case call.Command != "" && judged.Finished():
		judged.Result = judged.Shell.Result(call.Outcome == agent.Failed, call.Output, root)
	case call.Outcome == agent.Failed && call.Kind == agent.Edit:
		first, _, _ := strings.Cut(strings.TrimSpace(call.Output), "\n") // the rest quotes the text that did not match
		judged.Result = shell.Failure(first, root)
	case call.Outcome == agent.Failed:
		judged.Result = shell.Failure(call.Output, root)
	}
	return judged
}

// fromRoot shortens the cd with which models open a command, as it can fill a whole label.
func fromRoot(command, root string) string {
	rest, isInside := strings.CutPrefix(command, "cd "+root)
	switch {
	case isInside && strings.HasPrefix(rest, " && "):
		return rest[len(" && "):]
	case isInside && root != "" && len(rest) > 1 && rest[0] == '/' && rest[1] != ' ':
		return "cd " + rest[1:]
	default:
		return command
	}
}

// Finished reports whether the call came to an end of its own, well or badly.
func (c Judged) Finished() bool { return c.Outcome == agent.Succeeded || c.Outcome == agent.Failed }

// polls reports whether the call asks after something that is running, so that the same answer means "not yet".
func (c Judged) polls() bool {
	const waiting text.Words = "wait waiting poll heartbeat progress"
	switch {
	case c.Shell.Polls, c.Result.Pending:
		return true
	case c.Kind == agent.OtherCall:
		return text.ContainsAny(strings.ToLower(c.Tool), "wait", "output", "status", "stdin", "poll", "monitor")
	default:
		return waiting.HasAny(text.Letters(strings.ToLower(gjson.Get(c.Input, "description").Str)))
	}
}

func (c Judged) ran() bool { return c.Finished() || c.Outcome == agent.Stopped }

// digest is never 0. Of a long part it takes only the ends.
func digest(parts ...string) uint32 {
	const each = 16 << 10
	var sum uint32
	for _, part := range parts {
		if len(part) > 2*each {
			part = part[:each] + part[len(part)-each:]
		}
		sum = crc32.Update(sum+1, crc32.IEEETable, []byte(part))
	}
	return max(sum+1, 1)
}

// keep cuts a text between words, and copies it so that it holds no payload or transcript line alive.
func keep(s string, limit int) string { return strings.Clone(text.ClipWords(s, limit)) }

package agent_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
)

// story writes down what the engine relies on in a session's events. Replies are numbered as they appear.
func story(events []agent.Event) string {
	var lines, replies []string
	for _, event := range events {
		switch event.Kind {
		case agent.SessionStart:
			lines = append(lines, "start")
		case agent.Prompt:
			lines = append(lines, fmt.Sprintf("prompt %d %q%s", event.PromptID, event.Prompt, marked(event.Machine, " machine")))
		case agent.Withdrawn:
			lines = append(lines, fmt.Sprintf("withdrawn %d%s", event.PromptID, marked(event.Rewound, " rewound")))
		case agent.Said:
			lines = append(lines, "said "+event.Answer)
		case agent.TurnEnd:
			lines = append(lines, strings.TrimSpace("end "+cmp.Or(string(event.Cutoff), event.Answer)))
		case agent.Interrupt:
			lines = append(lines, "interrupt")
		case agent.Compacted:
			lines = append(lines, "compacted"+marked(event.Automatic, fmt.Sprint(" by itself at ", event.TokensBefore)))
		default:
		}
		for _, call := range callsIn([]agent.Event{event}) {
			if call.Reply == "" || !slices.Contains(replies, call.Reply) {
				replies = append(replies, call.Reply)
			}
			lines = append(lines, fmt.Sprint("reply ", len(replies), ": ", sketch(call), marked(call.Kind == agent.Shell, " "+strconv.Quote(strings.TrimSpace(call.Output)))))
		}
	}
	return strings.Join(lines, "\n")
}

func marked(is bool, mark string) string {
	if is {
		return mark
	}
	return ""
}

// playHooks sends a recorded session's payloads, each with as much of the transcript as it had.
func playHooks(t *testing.T, name string) (events []agent.Event) {
	t.Helper()
	rows := slices.Collect(strings.Lines(fixture(name + "/session.jsonl")))
	session := follow(t, name, "")
	for hook := range strings.Lines(fixture(name + "/session.hooks")) {
		write(t, session.path, strings.Join(rows[:gjson.Get(hook, "lines").Int()], ""))
		events = append(events, session.take(decoded(t, name, withTranscript(gjson.Get(hook, "payload").Raw, session.path)))...)
	}
	write(t, session.path, strings.Join(rows, ""))
	return append(events, session.take(agent.Event{})...)
}

func TestContractHooksAndTranscriptTellOneStory(t *testing.T) {
	const want = `start
prompt 1 "Change the greeting."
said Looking first.
reply 1: read succeeded ./a.txt
reply 2: shell succeeded 'sleep 0.3; echo fine' "fine"
reply 2: shell failed 'sleep 1; echo oops >&2; exit 3' "Exit code 3\noops"
reply 3: edit failed ./a.txt
said Now the edit.
reply 4: edit succeeded ./a.txt
end The greeting is changed.`
	// The agent's words can reach the transcript after the hook of a quick call, so they are compared apart.
	parted := func(story string) string {
		story = strings.Replace(story, "\nend ", "\nend\nsaid ", 1) // Copilot's hook does not give the answer
		lines := strings.Split(strings.NewReplacer(" `cat '"+project+"/a.txt'`", "", "`", "'").Replace(story), "\n")
		slices.SortStableFunc(lines, func(a, b string) int {
			return strings.Compare(marked(strings.HasPrefix(a, "said"), "said"), marked(strings.HasPrefix(b, "said"), "said"))
		})
		return strings.Join(lines, "\n")
	}
	forEachAdapter(t, func(t *testing.T, _ agent.Adapter, name string) {
		if facts[name].readings == "" {
			t.Skip("it keeps no transcript")
		}
		replayed, streamed := replay(t, fixture(name+"/session.jsonl"))
		same(t, "unknown rows", streamed.Unknown, 0)
		for source, events := range map[string][]agent.Event{"the transcript": replayed, "the hooks": playHooks(t, name)} {
			same(t, source, parted(story(events)), parted(want))
			same(t, "the readings of "+source, readings(events), "10000 20000 30000 40000 50000")
		}
		for _, event := range replayed {
			if slashed(event.Dir) != project || event.SessionID == "" || event.Time.IsZero() {
				t.Errorf("a replayed event has no place or time: %+v", event)
			}
		}
	})
}

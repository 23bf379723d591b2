package agent_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/agent/registry"
)

const project = "/home/dev/project"

// envOf is an environment of NAME=value pairs.
func envOf(pairs ...string) agent.Env {
	return func(name string) (value string) {
		for _, pair := range pairs {
			if rest, found := strings.CutPrefix(pair, name+"="); found {
				value = rest
			}
		}
		return value
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func fixture(name string) string { return string(must(os.ReadFile(filepath.Join("testdata", name)))) }

func hasFixture(name string) bool {
	_, err := os.Stat(filepath.Join("testdata", name))
	return err == nil
}

// withTranscript points a payload at another transcript.
func withTranscript(payload, path string) string {
	if old := gjson.Get(payload, "transcript_path"); old.Type == gjson.String {
		return strings.Replace(payload, old.Raw, rawjson.Quote(path), 1)
	}
	return payload
}

func decoded(t *testing.T, name, payload string, env ...string) agent.Event {
	t.Helper()
	_, event, err := registry.Decode(name, payload, envOf(env...))
	if err != nil {
		t.Fatal(err)
	}
	return event
}

// decodedFixture decodes <agent>/<name>.json beside that agent's transcript.jsonl.
func decodedFixture(t *testing.T, name string) agent.Event {
	t.Helper()
	folder := filepath.Dir(name)
	return decoded(t, folder, withTranscript(fixture(name+".json"), filepath.Join("testdata", folder, "transcript.jsonl")))
}

func write(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func scratchFile(t testing.TB, content string) string {
	t.Helper()
	return write(t, filepath.Join(t.TempDir(), "transcript.jsonl"), content)
}

// sketch writes down what the checks rely on in some calls.
func sketch(calls ...agent.Call) string {
	var lines []string
	for _, call := range calls {
		words := []string{
			[...]string{"other", "read", "edit", "shell", "plan", "question", "delegate"}[call.Kind],
			[...]string{"pending", "succeeded", "failed", "refused", "stopped", "cancelled"}[call.Outcome],
		}
		for _, path := range call.Paths {
			words = append(words, strings.Replace(filepath.ToSlash(path), project+"/", "./", 1))
		}
		if call.Command != "" {
			words = append(words, "`"+call.Command+"`")
		}
		if call.ByPerson {
			words = append(words, "by-person")
		}
		if call.Reasoned {
			words = append(words, "reasoned")
		}
		for _, todo := range call.Todos {
			words = append(words, fmt.Sprintf("[%s:%s:%s]", todo.ID, todo.Text, todo.Status))
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(lines, "; ")
}

// usageRow is a Claude Code row, padded to at least size bytes.
func usageRow(tokens, size int) string {
	const form = `{"type":"assistant","pad":"%s","message":{"model":"claude-opus-4-6","usage":{"input_tokens":%d}}}`
	return fmt.Sprintf(form, strings.Repeat("x", max(size-len(fmt.Sprintf(form, "", tokens)), 0)), tokens) + "\n"
}

const boundaryRow = `{"type":"system","subtype":"compact_boundary"}` + "\n"

// readings lists events as their tokens, and a compaction as "|".
func readings(events []agent.Event) string {
	var words []string
	for _, event := range events {
		word := fmt.Sprint(event.Usage.Tokens)
		if event.Kind == agent.Compacted {
			words = append(words, "|")
		} else if event.Usage.Tokens > 0 && (len(words) == 0 || words[len(words)-1] != word) {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// callsIn lists the main agent's ended calls.
func callsIn(events []agent.Event) (calls []agent.Call) {
	for _, event := range events {
		if event.Kind == agent.AfterTool && !event.SubAgent {
			calls = append(calls, event.Calls...)
		}
	}
	return calls
}

// live plays a client: it writes a transcript and fires hooks.
type live struct {
	t        *testing.T
	agent    string
	path     string
	written  string
	position agent.Position
}

// follow starts on a transcript that has been read so far.
func follow(t *testing.T, name, transcript string) *live {
	t.Helper()
	l := &live{t: t, agent: name, path: scratchFile(t, transcript), written: transcript}
	l.take(agent.Event{})
	return l
}

func (l *live) grow(rows ...string) *live {
	for _, row := range rows {
		l.written += strings.TrimSuffix(row, "\n") + "\n"
	}
	write(l.t, l.path, l.written)
	return l
}

// take stores and loads the position round each event, as a hook does.
func (l *live) take(event agent.Event) []agent.Event {
	event.Transcript = l.path
	var position agent.Position
	if err := json.Unmarshal(must(json.Marshal(l.position)), &position); err != nil {
		l.t.Fatal(err)
	}
	l.position = position
	return must(agent.CatchUp(must(registry.Named(l.agent)), &l.position, event))
}

func (l *live) hook(name, rest string) []agent.Event {
	return l.take(decoded(l.t, l.agent, `{"session_id":"s","cwd":"`+project+`","hook_event_name":"`+name+`",`+rest+`}`))
}

func replay(t *testing.T, transcript string) (events []agent.Event, streamed agent.Streamed) {
	t.Helper()
	streamed, err := registry.Replay(strings.NewReader(transcript), func(_ agent.Adapter, event agent.Event) { events = append(events, event) })
	if err != nil {
		t.Fatal(err)
	}
	return events, streamed
}

package agent_test

import (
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
			[...]string{"pending", "succeeded", "failed", "refused", "stopped"}[call.Outcome],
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

// readings lists rows as their tokens, and a compaction as "|".
func readings(rows []agent.Row) string {
	var words []string
	for _, row := range rows {
		if row.Compaction {
			words = append(words, "|")
		} else if word := fmt.Sprint(row.Tokens); row.Tokens > 0 && !row.SubAgent && (len(words) == 0 || words[len(words)-1] != word) {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

func streamRows(t *testing.T, transcript string) (rows []agent.Row, streamed agent.Streamed) {
	t.Helper()
	streamed, err := registry.Stream(strings.NewReader(transcript), agent.RowsOnly, func(line agent.Line) { rows = append(rows, line.Row) })
	if err != nil {
		t.Fatal(err)
	}
	return rows, streamed
}

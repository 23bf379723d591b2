package engine

import (
	"errors"
	"io"
	"path"
	"strings"
	"time"

	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/config"
	"coco/internal/session"
	"coco/internal/workspace"
)

// Replay rebuilds a session from its transcript alone, with the notices that the
// rules would have given. projectDir is where the client's settings are looked for.
func Replay(transcript io.Reader, rules []Rule, settings *config.Settings, projectDir string) (*session.Record, agent.Streamed, error) {
	return replay(Engine{Rules: rules, Settings: settings}, transcript, projectDir)
}

// ReplayContext is Replay for a caller that wants only the Record's Meter. Its rules get each event, but no Facts.
func ReplayContext(transcript io.Reader, rules []Rule, settings *config.Settings, projectDir string) (*session.Record, agent.Streamed, error) {
	return replay(Engine{Rules: rules, Settings: settings, contextOnly: true}, transcript, projectDir)
}

func replay(driver Engine, transcript io.Reader, projectDir string) (*session.Record, agent.Streamed, error) {
	var fault error
	driver.Guard = func(rule func() error) {
		if err := rule(); fault == nil {
			fault = err
		}
	}
	record, world := new(session.Record), &recorded{projectDir: projectDir}
	streamed, err := registry.Replay(transcript, func(adapter agent.Adapter, event agent.Event) {
		world.follow(adapter, event)
		if record.ID == "" {
			record.ID, record.Agent = strings.Clone(event.SessionID), adapter.Name()
		}
		for _, delivery := range driver.Step(record, event, world) {
			driver.Guard(func() error {
				_, entry, err := delivery.Words()
				if entry != nil {
					record.LogNotices(*entry)
				}
				return err
			})
		}
	})
	record.Root = world.root
	return record, streamed, errors.Join(err, fault)
}

// recorded is the World of a transcript. It knows the time and the folder that
// the rows give, and nothing of the files or of git.
type recorded struct {
	adapter    agent.Adapter
	projectDir string
	now        time.Time
	root       string // with forward slashes, as it may be another system's
	window     windowCache
}

func (w *recorded) follow(adapter agent.Adapter, event agent.Event) {
	w.adapter = adapter
	if event.Time.After(w.now) {
		w.now = event.Time
	}
	// The first folder stays the root until the session edits a file from somewhere else.
	dir := slashed(event.Dir)
	if _, inside := w.Name(dir); event.Dir != "" && (w.root == "" || (!inside && editsBelow(event, dir))) {
		w.root = strings.Clone(dir)
	}
}

func editsBelow(event agent.Event, dir string) bool {
	for _, call := range event.Calls {
		if call.Kind == agent.Edit && len(call.Paths) > 0 && strings.HasPrefix(slashed(call.Paths[0]), dir+"/") {
			return true
		}
	}
	return false
}

func slashed(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

func (w *recorded) Now() time.Time               { return w.now }
func (w *recorded) Root() string                 { return w.root }
func (*recorded) Disk() session.Disk             { return nil }
func (*recorded) WorkTree() *workspace.Workspace { return nil }
func (*recorded) Deadline() time.Time            { return time.Time{} }

func (w *recorded) Window(seen agent.Usage) agent.Window {
	return w.window.of(w.adapter, seen, w.projectDir)
}

func (w *recorded) Name(whole string) (name string, inside bool) {
	whole, root := slashed(whole)+"/", strings.TrimSuffix(w.root, "/")+"/"
	// Windows paths differ in case from row to row.
	if w.root == "" || len(whole) < len(root) || !strings.EqualFold(whole[:len(root)], root) {
		return strings.TrimSuffix(whole, "/"), w.root == ""
	}
	return path.Clean("./" + whole[len(root):]), true
}

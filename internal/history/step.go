package history

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

const stepsDir = "steps"

// Who made a step's changes.
type Who string

// The authors of steps.
const (
	ByAgent Who = "agent"
	// ByPerson is anything outside the agent's calls: the person, an editor, a server.
	ByPerson  Who = "person"
	ByUndo    Who = "undo"
	ByRestore Who = "restore"
)

// Author says who changed files, and for an agent, on whose request and how.
type Author struct {
	By      Who    `json:"by"`
	Session string `json:"session,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Turn    int    `json:"turn,omitempty"`
	// Call is the number of the call in its session.
	Call   int    `json:"call,omitempty"`
	Prompt string `json:"prompt,omitempty"`
	// Summary is the command, or the tool and its files. Like Prompt, it may hold a secret.
	Summary string `json:"summary,omitempty"`
}

// Step is what one author changed between two looks.
type Step struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Author

	Files   []survey.Change       `json:"files,omitempty"`
	Staging []survey.Restaging    `json:"staging,omitempty"`
	Folders []survey.FolderChange `json:"folders,omitempty"`
	// From and To are HEAD before and after.
	From git.Head `json:"from"`
	To   git.Head `json:"to"`
	// Stashed and Unstashed are the commits that joined and left the stash.
	Stashed   []string `json:"stashed,omitempty"`
	Unstashed []string `json:"unstashed,omitempty"`
	// Unbranched are the commits that a branch was at, and none is now.
	Unbranched []string `json:"unbranched,omitempty"`
	// DeletedRepository is set if the commits went, with git's folder.
	DeletedRepository bool `json:"deleted_repository,omitempty"`
	// Merging is set if it began a merge or the like, or took one further, and that stopped for the user.
	Merging bool `json:"merging,omitempty"`

	// Unnamed lists the files that the call did not mention, and Builds is set for a test or a build.
	Unnamed []snapshot.Path `json:"unnamed,omitempty"`
	Builds  bool            `json:"builds,omitempty"`

	Discard *Discard `json:"discard,omitempty"`
	// Undoes lists the steps that it reversed whole.
	Undoes []string `json:"undoes,omitempty"`

	call *call // while it is being made
	size int64 // of its file, once it has been read back
}

func (s *Step) isEmpty() bool {
	return len(s.Files)+len(s.Staging)+len(s.Folders)+len(s.Stashed)+len(s.Unstashed)+len(s.Unbranched)+len(s.Undoes) == 0 &&
		s.From == s.To && !s.DeletedRepository
}

func (s *Step) number() int {
	_, number, _ := splitID(s.ID)
	return number
}

func (s *Step) change(path snapshot.Path) (survey.Change, bool) {
	at, found := slices.BinarySearchFunc(s.Files, path, func(c survey.Change, path snapshot.Path) int { return strings.Compare(string(c.Path), string(path)) })
	if !found {
		return survey.Change{}, false
	}
	return s.Files[at], true
}

// Paths lists the files that the step changed, by-products aside, and those whose staging it took away.
func (s *Step) Paths() []string {
	var paths []string
	for _, change := range s.Files {
		if !isNobodysWork(change) {
			paths = append(paths, string(change.Path))
		}
	}
	for _, change := range s.Staging {
		if (change.WasStaged && s.From.Commit == s.To.Commit) || (change.After == snapshot.Staging{} && s.From == s.To) || s.By == ByUndo {
			paths = append(paths, string(change.Path))
		}
	}
	if s.Discard != nil && s.Discard.Undo == s.ID {
		paths = append(paths, Strings(s.Discard.Files)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Strings returns stored paths as plain ones.
func Strings(paths []snapshot.Path) []string {
	list := make([]string, len(paths))
	for i, path := range paths {
		list[i] = string(path)
	}
	return list
}

// IsID reports whether a word has the shape of a step's id.
func IsID(word string) bool {
	_, _, ok := splitID(word)
	return ok
}

func splitID(id string) (tag string, number int, ok bool) {
	if len(id) <= tagLength || strings.Trim(id[:tagLength], tagLetters) != "" {
		return "", 0, false
	}
	number, err := strconv.Atoi(id[tagLength:])
	return id[:tagLength], number, err == nil && number >= 0 && strconv.Itoa(number) == id[tagLength:]
}

func unknownStep(id string) error {
	return fmt.Errorf("there is no step %q; `coco history` shows the ids of those that are still kept", id)
}

func (h *History) step(id string) (*Step, error) {
	if !h.state.hasStep(id) {
		return nil, unknownStep(id)
	}
	name := stepsDir + "/" + id
	data, err := h.folder.ReadFile(name)
	step := &Step{size: int64(len(data))}
	if err != nil || json.Unmarshal(data, step) != nil || step.ID != id || !step.isSound() {
		return nil, DamageError{h.folder.Path(name)}
	}
	return step, nil
}

// isSound reports whether every path is one in a work tree, and every id an id.
func (s *Step) isSound() bool {
	isPath := func(path snapshot.Path) bool { return snapshot.IsPath(string(path)) }
	return s.Version == formatVersion && areIDs(s.From.Commit, s.To.Commit) &&
		!slices.ContainsFunc(s.Files, func(c survey.Change) bool {
			return !isPath(c.Path) || !areIDs(c.Before.ID, c.Before.Base, c.Before.InCommit, c.After.ID, c.After.Base, c.After.InCommit)
		}) &&
		!slices.ContainsFunc(s.Staging, func(c survey.Restaging) bool { return !isPath(c.Path) || !areIDs(c.Before.Stages[0].ID) }) &&
		!slices.ContainsFunc(s.Folders, func(c survey.FolderChange) bool { return !isPath(c.Path) })
}

func areIDs(ids ...string) bool {
	return !slices.ContainsFunc(ids, func(id string) bool { return id != "" && !git.IsID(id) })
}

// newestFirst visits the steps, down to the one with a number.
func (h *History) newestFirst(oldest int) iter.Seq2[*Step, error] {
	return func(yield func(*Step, error) bool) {
		for number := h.state.Last; number >= max(oldest, h.state.First, 1); number-- {
			if !yield(h.step(h.state.idOf(number))) {
				return
			}
		}
	}
}

// add numbers, judges and stores a step, unless history is switched off. The step counts
// only once the state has been saved; until then the next look takes its number again.
func (h *History) add(step *Step) (err error) {
	if !h.settings.Enabled {
		return nil
	}
	step.Version, step.ID = formatVersion, h.state.idOf(h.state.Last+1)
	if step.By == ByAgent {
		if step.Discard, err = h.inquire(step); err != nil {
			return err
		}
	}
	data, err := json.Marshal(step)
	if err != nil {
		return err
	}
	h.blobs.added += int64(len(data))
	h.state.Last++
	h.trackLosses(step)
	return h.folder.WriteFile(stepsDir+"/"+step.ID, data)
}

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
	// ByCommit is a commit of coco's own, and ByCheckpoint a step that only names its moment.
	ByCommit     Who = "commit"
	ByCheckpoint Who = "checkpoint"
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

// Step is what one author changed in one place between two looks.
type Step struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	// Group is the same for the steps of one call or command, in whichever places.
	Group string `json:"group,omitempty"`
	// Host is the place in which the call began, if that is another.
	Host snapshot.Path `json:"host,omitempty"`
	// Order sorts the steps of several places. It is nanoseconds by the real clock, and only ever rises.
	Order int64 `json:"order,omitempty"`
	Author
	Own

	Files   []survey.Change       `json:"files,omitempty"`
	Folders []survey.FolderChange `json:"folders,omitempty"`
	Moves   []survey.Move         `json:"moves,omitempty"`
	GitChanges

	// Began is when its call was announced, on the clock of Order.
	Began int64 `json:"began,omitempty"`
	// Early dates those of the person's changes that may be older than a step whose look passed over them, here or in another place.
	Early []EarlyChange `json:"early,omitempty"`

	// Unseen is why no look came just before the call. What was saved since the look before that is unknown.
	Unseen string `json:"unseen,omitempty"`
	// Unlisted are the folders that the call named, and that there was no time to go through.
	Unlisted []snapshot.Path `json:"unlisted,omitempty"`
	// Beyond says what the call destroys that is no file on this machine.
	Beyond []string `json:"beyond,omitempty"`

	// Unnamed lists the files that the call did not mention, and Builds is set for a test or a build.
	Unnamed []snapshot.Path `json:"unnamed,omitempty"`
	Builds  bool            `json:"builds,omitempty"`
	// Background is set if it is the work of a command that has outlasted its turn.
	Background bool `json:"background,omitempty"`

	Discard *Discard `json:"discard,omitempty"`
	// Undoes lists the steps that it reversed whole.
	Undoes []string `json:"undoes,omitempty"`
	// UndoesHunks lists, as ID:N, the hunks that it reversed of other steps.
	UndoesHunks []string `json:"undoes_hunks,omitempty"`

	// While it is being made it has its call, or the ids of the steps that it tries to undo.
	call      *call
	attempted []string

	size int64 // of its file, once it has been read back
}

// GitChanges are what a step did to the place's repository.
type GitChanges struct {
	Staging []survey.Restaging `json:"staging,omitempty"`
	// From and To are HEAD before and after.
	From git.Head `json:"from"`
	To   git.Head `json:"to"`
	// Commits is set if its command made the commit that HEAD has moved to.
	Commits bool `json:"commits,omitempty"`
	// Refs are the other branches and tags that it moved or deleted.
	Refs []survey.RefChange `json:"refs,omitempty"`
	// Stashed and Unstashed are the commits that joined and left the stash.
	Stashed   []string `json:"stashed,omitempty"`
	Unstashed []string `json:"unstashed,omitempty"`
	// Operation is set if a merge or the like began, ended or changed.
	Operation *OperationChange `json:"operation,omitempty"`
	// Merging is set if it began a merge or the like, or took one further, and that stopped for the user.
	Merging bool `json:"merging,omitempty"`
	// Unlinked is the repository that the place had before, and not after.
	Unlinked GitFolders `json:"unlinked,omitzero"`
	// DeletedRepository is set if the commits went, with git's folder.
	DeletedRepository bool `json:"deleted_repository,omitempty"`
	// Replacement is HEAD of the repository that the step left in its place.
	Replacement git.Head `json:"replacement,omitzero"`
	// Relinked is set for an undo that brought a repository back.
	Relinked bool `json:"relinked,omitempty"`
}

// OperationChange has the names of what had stopped for the user on each side, and git's files for a merge.
type OperationChange struct {
	Before     string      `json:"before,omitempty"`
	After      string      `json:"after,omitempty"`
	WasMerging git.Merging `json:"was_merging,omitempty"`
	IsMerging  git.Merging `json:"is_merging,omitempty"`
}

func (g *GitChanges) isEmpty() bool {
	if g.From != g.To || g.Operation != nil || g.Unlinked.exist() || g.DeletedRepository {
		return false
	}
	return len(g.Staging)+len(g.Refs)+len(g.Stashed)+len(g.Unstashed) == 0
}

func (s *Step) isEmpty() bool {
	return len(s.Files)+len(s.Folders)+len(s.Moves)+len(s.Undoes) == 0 && s.GitChanges.isEmpty() && !s.hasBlindSpot() && s.Snapshot == ""
}

// onlyRecords recognises a commit or a new branch, which changes nothing that was there.
func (s *Step) onlyRecords() bool {
	isNewBranch := s.From.Commit == s.To.Commit && s.From != s.To && len(s.Staging) == 0
	return (s.Commits || isNewBranch) && len(s.Refs)+len(s.Stashed)+len(s.Unstashed) == 0
}

// hasBlindSpot reports whether the call may have done more than the step knows.
func (s *Step) hasBlindSpot() bool { return s.Unseen != "" || len(s.Unlisted)+len(s.Beyond) > 0 }

// Counts reports whether a step is worth a row in a list, and so is one that a plain undo stops at.
func (s *Step) Counts() bool {
	switch {
	case s.Snapshot != "":
		return !s.Planned
	case slices.ContainsFunc(s.Files, func(change survey.Change) bool { return !change.Incidental }):
		return true
	case len(s.Moves) > 0, s.Discard != nil, s.Unlinked.exist():
		return true
	case s.By == ByPerson:
		return len(s.Paths()) > 0
	case s.hasBlindSpot():
		return true
	case s.onlyRecords():
		return false
	case !s.GitChanges.isEmpty():
		return true
	default:
		return len(s.Files) == 0 && !s.Builds && slices.ContainsFunc(s.Folders, isOwnFolder)
	}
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
		if !change.Incidental {
			paths = append(paths, string(change.Path))
		}
	}
	for _, move := range s.Moves {
		paths = append(paths, string(move.From), string(move.To))
	}
	for _, change := range s.Staging {
		isReplaced := change.WasStaged && s.From.Commit == s.To.Commit
		isUntracked := change.After == snapshot.Staging{} && s.From == s.To
		if (isReplaced || isUntracked || s.By == ByUndo || s.By == ByCommit) && !s.Unlinked.exist() {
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

// UnknownStepError is an id that no history has.
type UnknownStepError struct{ ID string }

func (e UnknownStepError) Error() string {
	return fmt.Sprintf("there is no step %q; `coco history` shows the ids of those that are still kept", e.ID)
}

func (h *History) step(id string) (*Step, error) {
	if !h.state.hasStep(id) {
		return nil, UnknownStepError{id}
	}
	name := stepsDir + "/" + id
	data, err := h.folder.ReadFile(name)
	step := &Step{size: int64(len(data))}
	if err != nil || json.Unmarshal(data, step) != nil || step.ID != id {
		return nil, DamageError{h.folder.Path(name)}
	}
	if step.upgrade(); !step.isSound() {
		return nil, DamageError{h.folder.Path(name)}
	}
	return step, nil
}

// isSound reports whether every name is one that a step can have, and every id an id.
func (s *Step) isSound() bool {
	names, ids := []snapshot.Path{}, slices.Concat([]string{s.From.Commit, s.To.Commit}, s.Stashed, s.Unstashed)
	for _, change := range s.Files {
		before, after := change.Before, change.After
		if !isName(change.Path) || !areIDs(before.ID, before.Base, before.InCommit, after.ID, after.Base, after.InCommit) {
			return false
		}
	}
	for _, change := range s.Staging {
		names, ids = append(names, change.Path), append(ids, change.Before.Stages[0].ID)
	}
	for _, change := range s.Folders {
		names = append(names, change.Path)
	}
	for _, move := range s.Moves {
		names = append(names, move.From, move.To)
	}
	for _, ref := range s.Refs {
		if ids = append(ids, ref.Before, ref.After); !strings.HasPrefix(ref.Name, "refs/") {
			return false
		}
	}
	return s.Version == formatVersion && areIDs(ids...) && !slices.ContainsFunc(names, func(name snapshot.Path) bool { return !isName(name) })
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

// add numbers, judges and stores a step, unless history is switched off. The step counts only once the
// state has been saved; until then the next look takes its number again. last is the look before.
func (h *History) add(step *Step, last *survey.Tree) (err error) {
	if !h.takesStep(step) {
		return nil
	}
	step.Version, step.ID = formatVersion, h.state.idOf(h.state.Last+1)
	step.Order = max(step.Order, h.state.Order+1)
	if step.By == ByAgent {
		if step.Discard, err = h.inquire(step, last); err != nil {
			return err
		}
	}
	if step.isEmpty() && step.Discard == nil {
		step.ID = "" // as after a push that dropped nothing
		return nil
	}
	h.state.Last, h.state.Order = h.state.Last+1, step.Order
	h.linkOperation(step)
	if !step.Planned {
		h.trackLosses(step)
		h.trackRewrites(step)
	}
	return h.writeStep(step)
}

func (h *History) writeStep(step *Step) error {
	data, err := json.Marshal(step)
	if err != nil {
		return err
	}
	h.blobs.Added += int64(len(data))
	return h.folder.WriteFile(stepsDir+"/"+step.ID, data)
}

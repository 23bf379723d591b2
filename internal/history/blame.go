package history

import (
	"fmt"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// BlamedLine is one line of a file as it is now.
type BlamedLine struct {
	// Text has no line break.
	Text string
	// Step wrote it, and is nil for a line that is older than the history, or came with a commit.
	Step *Listed
	// Commit has it, and is nil if none does.
	Commit *git.Authored
}

// edition is one step's change to a file, under whichever name.
type edition struct {
	step   Listed
	change survey.Change
}

// Blame says where each line of a file came from.
func (p *Project) Blame(name string) ([]BlamedLine, error) {
	place, name := p.placeOf(name)
	present := survey.Change{Path: snapshot.Path(name), After: place.tree.At(name)}
	content, err := place.blamable(present)
	if err != nil {
		return nil, err
	}
	editions, names, err := place.editionsOf(name, present.After)
	if err != nil {
		return nil, err
	}
	var lines []BlamedLine
	for line := range strings.Lines(string(content)) {
		lines = append(lines, BlamedLine{Text: strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")})
	}
	if place.ws.InGit() {
		commits := place.repo.Blame(names, content)
		for at := range min(len(commits), len(lines)) {
			lines[at].Commit = commits[at]
		}
	}
	for at, step := range place.writersOf(editions) {
		if at < len(lines) {
			lines[at].Step = step
		}
	}
	return lines, nil
}

// placeOf finds the innermost place that has a file, and the file's name there.
func (p *Project) placeOf(name string) (place *History, there string) {
	place, there = p.Home, name
	for _, other := range p.others {
		if own := p.Home.NameFrom(other, name); !IsOutside(own) && (IsOutside(there) || len(own) < len(there)) && other.Refresh() == nil {
			place, there = other, own
		}
	}
	return place, there
}

func (h *History) blamable(file survey.Change) ([]byte, error) {
	name, version := string(file.Path), file.After
	shown := text.Path(Shown(name))
	texts := h.textsOf([]survey.Change{file})
	content, isText := texts.read(version)
	switch {
	case IsOutside(name):
		return nil, fmt.Errorf("%s is outside this project; run `coco blame` in its own folder", shown)
	case folderMode(h.names.path(file.Path)) != 0:
		return nil, fmt.Errorf("%s is a folder, and blame takes one file; `coco history PATH` lists the steps that changed it", shown)
	case !version.Exists():
		return nil, fmt.Errorf("the history has no file at %s now; `coco history PATH` lists the steps that changed it", shown)
	case version.LeftOut != "":
		return nil, fmt.Errorf("the history does not hold %s, as it %s", shown, string(version.LeftOut))
	case !isText:
		return nil, fmt.Errorf("%s is binary or too large to have lines; `coco history PATH` lists the steps that changed it", shown)
	}
	return content, nil
}

// editionsOf follows a file back through its renames. It returns its changes, oldest first, and its names, newest first.
// Where the history has a gap, an edition with no step bridges it.
func (h *History) editionsOf(name string, now survey.Version) (editions []edition, names []string, err error) {
	names = []string{name}
	for step, err := range h.listed(0) {
		if err != nil {
			return nil, nil, err
		}
		change, isChanged := step.change(snapshot.Path(name))
		if !isChanged {
			continue
		}
		if !change.After.SameBytes(now) {
			editions = append(editions, edition{change: survey.Change{Path: change.Path, Before: change.After, After: now}})
		}
		if change.IsCreation() {
			if source, isRenamed := h.renames(step.Step)[name]; isRenamed {
				change.Before, name = source.Before, string(source.Path)
				names = append(names, name)
			}
		}
		editions, now = append(editions, edition{step, change}), change.Before
	}
	slices.Reverse(editions)
	return editions, names, nil
}

// writersOf plays a file's editions in order, and returns the step that wrote each line. Lines past its end have none.
func (h *History) writersOf(editions []edition) (writers []*Listed) {
	changes := make([]survey.Change, len(editions))
	for at, edition := range editions {
		changes[at] = edition.change
	}
	// A line that an undo or git brings back keeps its writer.
	removed := map[string][]*Listed{}
	h.eachLineChange(changes, func(at int, lines lineChange) {
		if !lines.isText {
			writers = nil
		}
		for _, edit := range slices.Backward(lines.edits) {
			writers = append(writers, make([]*Listed, max(edit.at+len(edit.removed)-len(writers), 0))...)
			for i, line := range slices.Backward(edit.removed) {
				removed[line] = append(removed[line], writers[edit.at+i])
			}
		}
		shift := 0
		for _, edit := range lines.edits {
			added := make([]*Listed, len(edit.added))
			for i, line := range edit.added {
				if earlier := removed[line]; editions[at].writes() {
					added[i] = &editions[at].step
				} else if len(earlier) > 0 {
					added[i], removed[line] = earlier[len(earlier)-1], earlier[:len(earlier)-1]
				}
			}
			writers = slices.Replace(writers, edit.at+shift, edit.at+shift+len(edit.removed), added...)
			shift += len(added) - len(edit.removed)
		}
	})
	return writers
}

// writes is false where lines only come back, from the history or from git.
func (e edition) writes() bool {
	step := e.step.Step
	switch {
	case step == nil, step.By == ByUndo, step.By == ByRestore, len(step.Unstashed) > 0:
		return false
	case step.From.Commit == step.To.Commit:
		return !e.change.After.Committed
	default:
		return step.Commits
	}
}

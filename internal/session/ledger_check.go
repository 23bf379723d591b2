package session

import (
	"slices"
	"strings"

	"coco/internal/agent"
	"coco/internal/shell"
	"coco/internal/workspace"
)

func (l *look) checkSome() {
	table := filesSection.Of(l.record)
	for _, name := range slices.Clone(l.Suspects) {
		if at := table.find(name); at >= 0 {
			l.check(table, at)
		}
	}
	from := max(l.SweepAt, recentFiles)
	for at := range min(from+sliceFiles, len(table.rows)) {
		if at < recentFiles || at >= from {
			l.check(table, at)
		}
	}
	l.SweepAt = from + sliceFiles
	if l.SweepAt >= len(table.rows) {
		l.SweepAt = 0
	}
}

func (l *look) checkAll() {
	l.budget = fullBudget
	table := filesSection.Of(l.record)
	for at := range table.rows {
		l.check(table, at)
	}
	if len(l.causes) > 0 {
		l.noteUntracked(l.disk.Changed(l.named))
	}
	l.GitMark = l.disk.GitMark()
}

// noteUntracked takes in files that a command changed and that the agent had not touched before.
func (l *look) noteUntracked(names []string) {
	for _, name := range names {
		isCocos := strings.HasPrefix(name, workspace.FolderName+"/")
		switch {
		case l.done[name] || isCocos || isLog(name) || len(name) > maxNameBytes:
		case l.disk == nil:
			l.countEdit(name)
		case l.isOwn(name, l.disk.Stat(name)) && l.isEdit(name):
			l.edited(name)
		}
	}
}

// isOwn takes the history's word. It has none for a call that only the transcript shows, or a look that was late.
func (l *look) isOwn(name string, state FileState) bool {
	if isAgents, isKnown := l.disk.Verdict(name); isKnown {
		return isAgents
	}
	return slices.ContainsFunc(l.causes, func(c cause) bool { return c.explains(name, state) })
}

// isEdit tells a command's work from the by-products of a build, and from what git put in place.
func (l *look) isEdit(name string) bool {
	writes := slices.ContainsFunc(l.causes, func(c cause) bool { return c.effect == shell.Writes })
	return slices.Contains(l.named, name) || (writes && !l.gitMoved())
}

// check compares a file with the disk.
func (l *look) check(table *fileTable, at int) {
	file := table.get(at)
	if l.done[file.Name] {
		return
	}
	l.done[file.Name] = true
	was, state := file, l.disk.Stat(file.Name)
	if state.Stamp != file.Stamp || slices.Contains(l.Suspects, file.Name) {
		l.judge(&file, state)
	}
	if endsTurn(l.event) {
		file.WrittenAt = 0
	}
	if file != was {
		table.set(at, file)
	}
}

func (l *look) judge(file *File, state FileState) {
	own := l.isOwn(file.Name, state)
	helperMayExplain := l.event.Kind == agent.AfterTool && l.world.Now().Sub(l.HelperSeen) < helperPause
	if !own && (l.budget <= 0 || helperMayExplain) {
		l.suspect(file.Name) // a later event decides
		return
	}
	sum, stale := l.sum(file.Name, state), l.staleAt(file.Name)
	unknown := (sum == 0 && state.Exists()) || (file.Sum == 0 && file.Stamp != 0)
	switch {
	case unknown && (!own || state.Stamp == file.Stamp):
		file.Sum = sum
	case sum == file.Sum && !unknown:
		l.refresh(file.Name)
	case stale >= 0: // the agent has still not seen the earlier change
		l.Stale[stale].Gone = !state.Exists()
		if own && state.Stamp != file.Stamp && l.isEdit(file.Name) {
			l.countEdit(file.Name)
		}
	case own:
		l.judgeOwn(file, sum)
	default:
		author, isStale := l.outsider(*file, state, sum)
		l.changed(file.Name, author)
		if isStale && len(l.Stale) < maxStale {
			l.Stale = append(l.Stale, StaleFile{Name: file.Name, By: author, Gone: !state.Exists()})
		} else {
			file.Sum = sum
		}
	}
	l.stamp(file, state)
}

func (l *look) judgeOwn(file *File, sum uint32) {
	if l.isEdit(file.Name) {
		l.countEdit(file.Name)
		editsSection.Of(l.record).addVersion(file.Name, file.Sum, sum, l.record.Calls)
		file.Written = true
	} else if l.gitMoved() {
		l.changed(file.Name, ByGit)
	}
	file.Sum = sum
}

package report

import (
	"maps"
	"slices"
	"strings"

	"coco/internal/agent"
	"coco/internal/engine"
	"coco/internal/session"
)

// Move is a file's name before and after a change. It has no From if the change
// made the file, no To if it deleted it, and the same on both sides for an edit.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// fates is what a session's moves come to.
type fates struct {
	// origin gives a present file's name when the session began, or "" if it is new.
	origin  map[string]string
	deleted map[string]bool
	// vacated are the names that the session used and that are free now.
	vacated map[string]bool
}

func fatesOf(moves []Move) fates {
	f := fates{origin: map[string]string{}, deleted: map[string]bool{}, vacated: map[string]bool{}}
	for _, move := range moves {
		f.follow(move)
	}
	return f
}

func (f fates) follow(move Move) {
	origin, isKnown := f.origin[move.From]
	if !isKnown && !f.vacated[move.From] {
		origin = move.From
	}
	if move.From != "" {
		delete(f.origin, move.From)
		f.vacated[move.From] = true
	}
	if move.To == "" {
		f.deleted[origin] = origin != ""
		return
	}
	_, isTaken := f.origin[move.To]
	switch {
	case origin == "" && isTaken: // a draft was moved over it
	case origin == "" && f.deleted[move.To]: // it was deleted and written again
		f.origin[move.To], f.deleted[move.To] = move.To, false
	default:
		f.origin[move.To] = origin
	}
	delete(f.vacated, move.To)
}

// sortFiles tells the added, deleted and renamed files from those that were only edited.
func (r *Report) sortFiles(moves []Move) {
	f := fatesOf(moves)
	for _, name := range slices.Sorted(maps.Keys(f.origin)) {
		switch origin := f.origin[name]; origin {
		case name:
		case "":
			r.Added = append(r.Added, name)
		default:
			r.Renamed = append(r.Renamed, Move{origin, name})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.deleted)) {
		if f.deleted[name] {
			r.Deleted = append(r.Deleted, name)
		}
	}
	r.MoreEdited = r.MoreFiles
	for name, origin := range f.origin {
		if origin != name && !slices.Contains(r.Files, name) {
			r.MoreEdited--
		}
	}
	for name := range f.vacated {
		if !slices.Contains(r.Files, name) {
			r.MoreEdited--
		}
	}
	r.MoreEdited = max(r.MoreEdited, 0)
	for _, name := range r.Files {
		origin, isKnown := f.origin[name]
		if origin == name || !isKnown && !f.vacated[name] {
			r.Edited = append(r.Edited, name)
		}
	}
}

// NamedMoves gathers the moves that a transcript's calls spell out. A live session has its history for that.
type NamedMoves struct {
	record *session.Record
	moves  []Move
}

// Of returns the moves, if that session is the one last replayed.
func (n *NamedMoves) Of(record *session.Record) []Move {
	if record != n.record {
		return nil
	}
	return n.moves
}

// Observe takes in one event of a replay.
func (n *NamedMoves) Observe(step *engine.Step) {
	if step.Record != n.record {
		*n = NamedMoves{record: step.Record}
	}
	for _, call := range step.Calls {
		if call.Outcome != agent.Succeeded {
			continue
		}
		name := func(path string) string {
			for _, whole := range agent.Absolute(call.RunsIn(step.Event.Dir), path) {
				return strings.Clone(session.NameOf(step.World, whole, call.Kind == agent.Edit))
			}
			return ""
		}
		for _, move := range movesOf(call, step.Event.Dir) {
			// A scratch file has no name here. One that is moved in may as well replace a file as add one.
			named := Move{name(move.From), name(move.To)}
			if move.From != "" && named.From == "" {
				named.From = named.To
			}
			if named != (Move{}) {
				n.moves = append(n.moves, named)
			}
		}
	}
}

func movesOf(call session.Judged, dir string) (moves []Move) {
	for _, edit := range call.FileEdits(dir) {
		switch {
		case edit.Created:
			moves = append(moves, Move{To: edit.Path})
		case edit.Deleted:
			moves = append(moves, Move{From: edit.Path})
		case edit.MovedTo != "":
			moves = append(moves, Move{edit.Path, edit.MovedTo})
		default:
			moves = append(moves, Move{edit.Path, edit.Path})
		}
	}
	spent := slices.Concat(call.Shell.Removes, call.Shell.Moves)
	for _, rename := range call.Shell.Renames {
		moves, spent = append(moves, Move(rename)), append(spent, rename.To)
	}
	for _, path := range call.Shell.Removes {
		if slices.Contains(call.Shell.Writes, path) { // a pattern is not, nor what only leaves git's index
			moves = append(moves, Move{From: path})
		}
	}
	for _, path := range call.Shell.Writes {
		if !slices.Contains(spent, path) {
			moves = append(moves, Move{path, path})
		}
	}
	return moves
}

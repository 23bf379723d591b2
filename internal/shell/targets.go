package shell

import (
	"context"
	"path/filepath"
)

// Surroundings is what the shell will know when it runs a line.
type Surroundings struct {
	Dir    string
	Getenv func(string) string
}

// Use is what a line does to a path.
type Use int

// The uses.
const (
	// Mentioned is merely passed to a program that coco does not know, or is a folder that such a program runs in after a cd.
	Mentioned Use = iota
	// Written may be created, or written in place. So is anything mentioned in a line that cannot be read.
	Written
	// Removed is only unlinked, and never written in place.
	Removed
	// Moved is renamed or packed away, and its content lives on at To.
	Moved
)

// Target is a path that a line may change. A path that the line uses in two ways is two targets.
type Target struct {
	// Path is absolute and clean, after ~, variables, braces, globs and cd. It need not exist, and a
	// folder stands for all in it. The folders above it may be symbolic links.
	Path string
	Use  Use
	// To is where a Moved path itself ends up, or if it is Packed, the archive. A * in it stands for a date or the like.
	To     string
	Packed bool
	// Sweeps is set if the program picks files below Path by rules that coco does not follow, so
	// that the line does not spell them out.
	Sweeps bool
	// FollowsLinks is set if it reaches through symbolic links below Path.
	FollowsLinks bool
}

// Targets lists what the line may change, in the order in which it does. It reads the disk, but
// never runs any part of the line, and stops when ctx ends. spelled is true if the line can change
// nothing but Written, Removed and Moved targets that do not sweep.
func (c Command) Targets(ctx context.Context, in Surroundings) (targets []Target, spelled bool) {
	if c.Effect == Looks {
		return nil, true
	}
	r := reader{survey: newSurvey(ctx, in), defaults: map[string]string{}}
	start := &state{dir: filepath.ToSlash(in.Dir), args: []string{"sh"}}
	start.isWindows = c.dialect.isWindows()
	if c.tree == nil {
		r.guess(c.line, start)
		return r.survey.result(), false
	}
	r.list(c.tree.Stmts, []*state{start}, streams{input: unknown})
	if r.steps > maxSteps { // the rest of the line was not reached
		r.guess(c.line, start)
	}
	targets = r.survey.result()
	if r.obscure || r.survey.incomplete || r.exhausted() {
		return targets, false
	}
	for _, target := range targets {
		if target.Sweeps || target.Use == Mentioned {
			return targets, false
		}
	}
	return targets, true
}

package shell

import (
	"slices"
	"strings"
)

// maxStates bounds how many ways through a line are followed side by side.
const maxStates = 8

// state is what one shell knows at one point of a line. It never changes: each change makes a copy.
type state struct {
	dir       string
	pushed    []string   // the folders that popd goes back to
	variables []variable // those that the line has set
	args      []string   // $0, $1 and so on
	modes
}

// modes are the shell's options.
type modes struct {
	exitsOnError, failsOnUnset, globsHidden bool
	// isWindows is set in a translation from PowerShell or cmd. Wildcards then ignore case and dots, and only a line end splits a value.
	isWindows bool
	// sourced is set once unread code has run in the shell, which may have set any variable.
	sourced bool
}

type variable struct {
	name     string
	values   []string // several for an array, and none once it is unset
	exported bool
}

func (s *state) variable(name string) (variable, bool) {
	for _, v := range s.variables {
		if v.name == name {
			return v, true
		}
	}
	return variable{name: name}, false
}

func (s *state) setting(v variable) *state {
	changed := *s
	changed.variables = make([]variable, 0, len(s.variables)+1)
	for _, other := range s.variables {
		if other.name != v.name {
			changed.variables = append(changed.variables, other)
		}
	}
	changed.variables = append(changed.variables, v)
	return &changed
}

func (s *state) with(name string, values ...string) *state {
	v, _ := s.variable(name)
	v.values = values
	return s.setting(v)
}

func (s *state) forgetting(names ...string) *state {
	for _, name := range names {
		s = s.with(name, unknown)
	}
	return s
}

func (s *state) in(dir string) *state {
	moved := s.with("OLDPWD", s.dir)
	moved.dir = dir
	return moved
}

func (s *state) withArgs(args []string) *state {
	changed := *s
	changed.args = args
	return &changed
}

func (s *state) withModes(m modes) *state {
	changed := *s
	changed.modes = m
	return &changed
}

func (s *state) withoutExitOnError() *state {
	m := s.modes
	m.exitsOnError = false
	return s.withModes(m)
}

// parameters is "$@".
func (s *state) parameters() []string { return s.args[min(1, len(s.args)):] }

// child is the state in which a shell starts that this one runs as a program. It does not see
// variables that were not exported, which is how `D=out; sh -c 'rm -rf $D/*'` empties a disk.
func (s *state) child(p program, args []string, getenv func(string) string) *state {
	child := &state{dir: p.dir, args: args, modes: modes{sourced: s.sourced}}
	for _, v := range s.variables {
		if v.exported || getenv(v.name) != "" {
			child.variables = append(child.variables, v)
		}
	}
	for _, setting := range p.variables {
		name, value, _ := strings.Cut(setting, "=")
		child = child.setting(variable{name, []string{value}, true})
	}
	return child
}

func (s *state) equal(other *state) bool {
	if s == other {
		return true
	}
	if s.dir != other.dir || s.modes != other.modes {
		return false
	}
	if !slices.Equal(s.args, other.args) || !slices.Equal(s.pushed, other.pushed) {
		return false
	}
	return slices.EqualFunc(s.variables, other.variables, func(a, b variable) bool {
		return a.name == b.name && slices.Equal(a.values, b.values)
	})
}

// including adds a state to a set. A full set has its last member stand for both.
func including(states []*state, s *state) []*state {
	if slices.ContainsFunc(states, s.equal) {
		return states
	}
	if len(states) < maxStates {
		return append(slices.Clip(states), s)
	}
	states = slices.Clone(states)
	states[maxStates-1] = states[maxStates-1].covering(s)
	return states
}

// covering forgets whatever the two states disagree on.
func (s *state) covering(other *state) *state {
	both := s
	for _, v := range slices.Concat(s.variables, other.variables) {
		ours, _ := s.variable(v.name)
		theirs, _ := other.variable(v.name)
		if !slices.Equal(ours.values, theirs.values) {
			both = both.forgetting(v.name)
		}
	}
	if s.dir != other.dir {
		both = both.in(sharedStart(s.dir, other.dir) + unknown)
	}
	return both
}

func sharedStart(a, b string) string {
	a, b = a+"/", b+"/"
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return a[:length]
}

package shell

import (
	"path"
	"slices"
	"strings"
)

// search is a find command.
type search struct {
	program
	roots        []string
	expression   []string
	followsLinks bool
	survey       *survey // nil if the disk is not to be read
}

func (p program) find(v *survey) search {
	s := search{program: p, survey: v, followsLinks: slices.Contains(p.args, "-L") || slices.Contains(p.args, "-follow")}
	rest := p.args
	for len(rest) > 0 && among(rest[0], "-L -H -P -E -x -s") {
		rest = rest[1:]
	}
	for len(rest) > 0 && !strings.HasPrefix(rest[0], "-") && !among(rest[0], "( !") {
		s.roots, rest = append(s.roots, rest[0]), rest[1:]
	}
	if len(s.roots) == 0 {
		s.roots = []string{"."}
	}
	if slices.Contains(p.args, "-H") { // as a closing slash does, it follows a root that is a link
		s.roots = mapped(s.roots, func(root string) string { return root + "/" })
	}
	s.expression = rest
	return s
}

// found lists the files that it finds, or else stands for them with one word for each root.
func (s search) found() []string {
	if files, isListed := s.listed(); isListed {
		return files
	}
	some := "/" + unknown
	if s.followsLinks {
		some += throughLinks
	}
	return mapped(s.roots, func(root string) string { return root + some })
}

// programs are those that -exec and its like start.
func (s search) programs() (started []program) {
	rest := s.expression
	for {
		at := slices.IndexFunc(rest, func(word string) bool { return among(word, "-exec -execdir -ok -okdir") })
		if at < 0 {
			return started
		}
		inPlace, words := strings.HasSuffix(rest[at], "dir"), rest[at+1:]
		end := slices.IndexFunc(words, func(word string) bool { return among(word, "; +") })
		if end <= 0 {
			return started
		}
		for _, file := range s.found() {
			dir := s.dir
			if inPlace {
				dir, file = join(dir, parentOf(file)), lastName(file)
			}
			started = append(started, newProgram(replacedIn(words[:end], "{}", file), nil, dir))
		}
		rest = words[end:]
	}
}

func lastName(file string) string {
	if !isKnown(file) {
		return unknown
	}
	return "./" + path.Base(file)
}

// changes is what find does by itself.
func (s search) changes() changes {
	var c changes
	for i, word := range s.expression {
		switch {
		case word == "-delete":
			c.add(Removed, s.found()...)
		case among(word, "-fprint -fprint0 -fprintf -fls") && i+1 < len(s.expression):
			c.add(Written, s.expression[i+1])
		case word == unknown:
			c.incomplete = true
		}
	}
	return c
}

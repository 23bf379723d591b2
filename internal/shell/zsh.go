package shell

import (
	"path"
	"strings"
)

// addZshGroup adds a bracket of a zsh pattern: the choices in (a|b).txt, or the qualifiers in *.log(N).
func (e *expansion) addZshGroup(group string) {
	r := e.reader
	switch qualifiers := strings.Trim(group, "()"); {
	case strings.ContainsAny(qualifiers, " \t'\"`$+"): // it runs code, or this is no zsh
		r.obscure = true
	case strings.Contains(qualifiers, "|") || !e.open:
		e.addQuoted(r.someName())
	case r.survey != nil:
		e.hiddenToo = strings.Contains(qualifiers, "D")
		r.survey.incomplete = r.survey.incomplete || strings.Trim(qualifiers, "ND") != "" // it picks only some
	}
}

// keepsWhole reports whether an unquoted value is one name, spaces and all, as it is in zsh. Not every
// client runs the user's own shell, so the disk has to agree.
func (e *expansion) keepsWhole(values []string) bool {
	v := e.reader.survey
	if v == nil || len(values) != 1 || !strings.Contains(values[0], " ") {
		return false
	}
	return path.Base(v.getenv("SHELL")) == "zsh" && v.exists(v.locate(e.state.dir, values[0]))
}

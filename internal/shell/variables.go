package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"coco/internal/text"
)

// lookUp returns the values of a variable, and none if it is not set.
func (r *reader) lookUp(name string, s *state) []string {
	if v, isSet := s.variable(name); isSet {
		return v.values
	}
	if position, err := strconv.Atoi(name); err == nil {
		return s.args[min(position, len(s.args)):min(position+1, len(s.args))]
	}
	switch name {
	case "@", "*":
		return s.parameters()
	case "PWD":
		return []string{s.dir}
	case "BASH_SOURCE":
		return s.args[:min(1, len(s.args))]
	case "$", "!", "?", "#", "RANDOM", "SECONDS", "BASHPID", "PPID", "UID", "EUID", "HOSTNAME", "OSTYPE":
		return []string{someName}
	case "_", "OLDPWD", "REPLY", "OPTARG":
		return []string{unknown}
	}
	if value := r.survey.getenv(name); value != "" {
		return []string{value}
	}
	if value, isSet := r.defaults[name]; isSet {
		return []string{value}
	}
	if s.sourced {
		return []string{unknown}
	}
	return nil
}

func (r *reader) valueOf(name string, s *state) string { return strings.Join(r.lookUp(name, s), " ") }

// parameter works out $name and ${name...}.
func (r *reader) parameter(p *syntax.ParamExp, s *state) []string {
	if r.recalled != nil && isPlainParameter(p) && p.Exp == nil && p.Repl == nil {
		if v, isSet := s.variable(p.Param.Value); isSet {
			return v.values
		}
	}
	if r.survey == nil || !isPlainParameter(p) {
		r.scan(p, s)
		return []string{unknown}
	}
	values := r.lookUp(p.Param.Value, s)
	isList := among(p.Param.Value, "@ *")
	if index, isWord := p.Index.(*syntax.Word); isWord {
		isList = among(index.Lit(), "@ *")
		if !isList && index.Lit() != "0" {
			return []string{unknown}
		}
	}
	if isList && p.Exp == nil && p.Repl == nil {
		return values
	}
	if !isList {
		values = values[:min(1, len(values))]
	}
	switch {
	case p.Exp != nil:
		values = r.operate(p.Exp, values, s)
		if strings.HasSuffix(p.Exp.Op.String(), "=") {
			r.defaults[p.Param.Value] = values[0]
		}
		return values
	case len(values) == 0 && s.failsOnUnset:
		return []string{nowhere}
	case p.Repl != nil:
		return []string{r.replace(p.Repl, strings.Join(values, " "), s)}
	default:
		return []string{strings.Join(values, " ")}
	}
}

// nowhere is the value at which the shell gives up. No path can lie below it.
const nowhere = "/dev/null/"

func isPlainParameter(p *syntax.ParamExp) bool {
	if p.Param == nil || p.Slice != nil || p.Flags != nil {
		return false
	}
	if _, isWord := p.Index.(*syntax.Word); p.Index != nil && !isWord {
		return false
	}
	return !p.Length && !p.Excl && len(p.Modifiers) == 0
}

func (r *reader) operate(operation *syntax.Expansion, values []string, s *state) []string {
	value, operand := strings.Join(values, " "), r.whole(operation.Word, s)
	isMissing := len(values) == 0
	if strings.HasPrefix(operation.Op.String(), ":") {
		isMissing = value == ""
	}
	switch strings.TrimPrefix(operation.Op.String(), ":") {
	case "-", "=":
		if isMissing {
			value = operand.text
		}
	case "+":
		if !isMissing {
			value = operand.text
		}
	case "?":
		if isMissing {
			value = nowhere
		}
	case "%", "%%":
		value = withoutSuffix(value, operand.pattern, operation.Op == syntax.RemLargeSuffix)
	case "#", "##":
		value = withoutPrefix(value, operand.pattern, operation.Op == syntax.RemLargePrefix)
	default:
		value = unknown
	}
	return []string{value}
}

// maxTrimmedBytes bounds a value that is tried against a pattern at each of its lengths.
const maxTrimmedBytes = 4096

func withoutSuffix(value, suffix string, longest bool) string {
	if !isKnown(value) {
		return value // it still lies below the same folder
	}
	if !isKnown(suffix) || len(value) > maxTrimmedBytes {
		return unknown
	}
	for i := range len(value) + 1 {
		if !longest {
			i = len(value) - i
		}
		if fits(suffix, value[i:]) {
			return value[:i]
		}
	}
	return value
}

func withoutPrefix(value, prefix string, longest bool) string {
	if !isKnown(value+prefix) || len(value) > maxTrimmedBytes {
		return unknown
	}
	for i := range len(value) + 1 {
		if longest {
			i = len(value) - i
		}
		if fits(prefix, value[:i]) {
			return value[i:]
		}
	}
	return value
}

func (r *reader) replace(replacement *syntax.Replace, value string, s *state) string {
	if !isKnown(value) {
		return value
	}
	old, with := r.whole(replacement.Orig, s).pattern, r.text(replacement.With, s)
	if !isKnown(old) || text.HasAnyPrefix(old, "#", "%") {
		return unknown
	}
	source, err := pattern.Regexp(old, 0)
	if err != nil || len(value)*len(with) > maxWordBytes {
		return unknown
	}
	expression, err := regexp.Compile(source)
	if err != nil {
		return unknown
	}
	if replacement.All {
		return expression.ReplaceAllLiteralString(value, with)
	}
	if at := expression.FindStringIndex(value); at != nil {
		return value[:at[0]] + with + value[at[1]:]
	}
	return value
}

// assigned works out an assignment.
func (r *reader) assigned(assign *syntax.Assign, s *state) variable {
	v, _ := s.variable(assign.Name.Value)
	var before []string
	if assign.Append && r.survey != nil {
		before = r.lookUp(v.name, s)
	}
	switch {
	case assign.Index != nil:
		r.scan(assign, s)
		v.values = []string{unknown}
	case assign.Array != nil:
		v.values = slices.Clone(before)
		for _, element := range assign.Array.Elems {
			if element.Index != nil || element.Value == nil {
				r.scan(element, s)
				v.values = append(v.values, unknown)
				continue
			}
			v.values = append(v.values, r.fields([]*syntax.Word{element.Value}, s)...)
		}
	default:
		v.values = []string{strings.Join(before, " ") + r.text(assign.Value, s)}
	}
	r.obscure = r.obscure || r.survey == nil && redirectsPrograms(v.name)
	r.skipsHooks = r.skipsHooks || turnsHooksOff(v.setting())
	return v
}

// setting is the variable as a program gets it.
func (v variable) setting() string { return v.name + "=" + strings.Join(v.values, " ") }

// declare reads export, local and their like.
func (r *reader) declare(clause *syntax.DeclClause, s *state) *state {
	exports := clause.Variant.Value == "export"
	for _, assign := range clause.Args {
		if assign.Name == nil {
			for _, word := range r.fields([]*syntax.Word{assign.Value}, s) {
				exports = exports || word == "-x"
				s = s.afterDeclaring(word, exports)
			}
			continue
		}
		v, isSet := s.variable(assign.Name.Value)
		if !assign.Naked {
			v, isSet = r.assigned(assign, s), true
		}
		if isSet {
			v.exported = cmp.Or(v.exported, exports)
			s = s.setting(v)
		}
	}
	return s
}

// afterDeclaring takes in a word that is no assignment until it has been expanded, as in `export $(cat .env)`.
func (s *state) afterDeclaring(word string, exports bool) *state {
	if strings.HasPrefix(word, "-") {
		return s
	}
	if name, value, isSetting := strings.Cut(word, "="); isSetting && syntax.ValidName(name) {
		s = s.setting(variable{name, []string{value}, exports})
	}
	return s.afterUnreadCode()
}

func (s *state) afterUnreadCode() *state {
	m := s.modes
	m.sourced = true
	return s.withModes(m)
}

// redirectsPrograms recognises the variables that make a harmless program run another.
func redirectsPrograms(name string) bool {
	if name == "GIT_PAGER" {
		return false
	}
	return among(name, "PATH ENV BASH_ENV PS4 RIPGREP_CONFIG_PATH") || text.HasAnyPrefix(name, "GIT_", "LD_", "DYLD_")
}
